// Build with -DMENDED for the barrier that it lacks.
kernel void polynomial(global const float* x, global const float* coefficients,
                       local float* shared, const int count, global float* out) {
    const int lid = get_local_id(0);
    if (lid < count)
        shared[lid] = coefficients[lid];
#ifdef MENDED
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    const int gid = get_global_id(0);
    float sum = 0;
    for (int power = 0; power < count; ++power)
        sum += shared[power] * pown(x[gid], power);
    out[gid] = sum;
}
