// The tests find lines by the words in their comments.
kernel void overrun(global int* data, const int count) {
    const int i = get_global_id(0);
    if (i <= count)
        data[i] = data[i] + 1; // past the end
}

kernel void underrun(global int* data, global int* out) {
    const int x = get_global_id(0), y = get_global_id(1);
    out[y * 8 + x] = data[y * 8 + x - 1]; // before the start
}

kernel void wild(global int* data) {
    data[get_global_id(0) + (1L << 40)] = 1; // far away
}

kernel void unset_private(global int* out) {
    int4 value;
    value.x = 1;
    if (get_global_id(0) != 5)
        value.y = 2;
    out[get_global_id(0)] = value.x + value.y; // maybe unset
}

kernel void unset_local(global int* out) {
    local int tile[9];
    tile[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    const int next = tile[get_local_id(0) + 1]; // never filled
    out[get_global_id(0)] = next * 2;
}

kernel void accumulate(global int* total) {
    total[0] += 1; // not atomic
}

kernel void increment(global int* data) {
    data[get_global_id(0)] += 1; // adds to what is there
}

kernel void diverge(global int* out) {
    if (get_local_id(0) == 3)
        return;
    barrier(CLK_LOCAL_MEM_FENCE); // not for all
    out[get_global_id(0)] = 1;
}

kernel void wrong_fence(global int* data, global int* out) {
    data[get_global_id(0)] = -1; // written here
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = data[get_global_id(0) ^ 1]; // read there
}

kernel void divide(global int* data) {
    data[get_global_id(0)] = 12 / data[get_global_id(0)]; // by zero
}

typedef struct {
    char tag;
    int value;
} Padded;

int keep(int given, int unused) { return given; }

// Nothing here is a fault, though each resembles one.
kernel void innocent(global int* data, global Padded* records, global char* bytes, global int* flags) {
    local int tile[8];
    local float4 copied[2];
    const int i = get_global_id(0), lid = get_local_id(0);
    int never;
    float3 vector;
    vector.xy = (float2)(1, 2);
    Padded record;
    record.tag = 1;
    record.value = keep(vector.y, never);
    records[i] = record;
    bytes[i] = i;
    flags[0] = 7;
    atomic_inc(flags + 1);
    event_t copy = async_work_group_copy(copied, (global float4*)(flags + 4), 2, 0);
    wait_group_events(1, &copy);
    tile[lid] = data[i ^ 1] + as_int(copied[lid / 4].x);
    for (int stride = 4; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < stride)
            tile[lid] += tile[lid + stride];
    }
    if (lid == 0)
        data[i] = tile[0];
}

kernel void device_dependent(global int* out) {
    // No device has the simulator's addresses, whose low bits are the offset in the buffer.
    const bool simulated = ((ulong)out << 16) == 0;
    out[get_global_id(0)] = simulated || get_global_id(0) < 2 ? 1 : 4;
}
