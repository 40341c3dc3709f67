#include "square.cl"

typedef struct {
    int2 cell;
    float weights[3];
} Sample;

constant int primes[] = {2, 3, 5};

kernel void walk(global int* data, const int rounds) {
    local int tile[4];
    const int gid = get_global_id(0);
    int total = 0;
    for (int round = 0; round < rounds; ++round) {
        const int gid = 100;
        total += square(round) + gid;
    }
    tile[get_local_id(0)] = total + gid;
    barrier(CLK_LOCAL_MEM_FENCE);
    Sample sample;
    sample.cell = (int2)(gid, tile[3 - get_local_id(0)]);
    global int* mine = data + gid - get_global_offset(0);
    if (gid % 2 == 0)
        sample.weights[1] = 0.5f * gid;
    for (int i = 0; i < 3; ++i) total += primes[i];
    *mine = sample.cell.y + total;
}
