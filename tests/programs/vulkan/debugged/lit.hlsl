cbuffer Light : register(b1) {
    float2 centre;
    float reach;
};

float4 main(float4 at : SV_Position) : SV_Target {
    float away = distance(at.xy, centre);
    float bright = sqrt(1 - away / reach);
    return float4(bright, 0, 0, 1);
}
