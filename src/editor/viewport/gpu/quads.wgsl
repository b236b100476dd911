// `IN_GAMMA` is put before this, for each pipeline.

@group(0) @binding(0) var picture: texture_2d<f32>;

struct Corner {
    @builtin(position) position: vec4<f32>,
    // Pixels of the picture, or for a disc, radii from its centre.
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat) color: vec4<f32>,
}

@vertex
fn vertex(@location(0) position: vec2<f32>, @location(1) uv: vec2<f32>, @location(2) srgb: vec4<f32>) -> Corner {
    // A cubic fit of sRGB to linear, which a software renderer runs far faster than pow().
    let rgb = srgb.rgb / max(srgb.a, 0.001);
    let light = rgb * (rgb * (rgb * 0.3053 + 0.6822) + 0.0125);
    return Corner(vec4(position, 0.0, 1.0), uv, vec4(select(light, rgb, IN_GAMMA), srgb.a));
}

@fragment
fn plain(corner: Corner) -> @location(0) vec4<f32> {
    return corner.color;
}

@fragment
fn disc(corner: Corner) -> @location(0) vec4<f32> {
    let cover = saturate((1.0 - length(corner.uv)) / abs(dpdx(corner.uv.x)) + 0.5);
    let from_light = corner.uv - vec2(-0.35, 0.4);
    let shade = 1.1 - 0.26 * dot(from_light, from_light);
    return vec4(corner.color.rgb * shade, cover * corner.color.a);
}

@fragment
fn pictured(corner: Corner) -> @location(0) vec4<f32> {
    return textureLoad(picture, vec2<i32>(corner.uv), 0) * corner.color;
}

@fragment
fn premultiplied(corner: Corner) -> @location(0) vec4<f32> {
    let pixel = textureLoad(picture, vec2<i32>(corner.uv), 0) * corner.color;
    return vec4(pixel.rgb * pixel.a, pixel.a);
}

@fragment
fn from_canvas(corner: Corner) -> @location(0) vec4<f32> {
    let srgb = textureLoad(picture, vec2<i32>(corner.uv), 0).rgb;
    return vec4(select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb < vec3(0.04045)), 1.0);
}

@fragment
fn tinted(corner: Corner) -> @location(0) vec4<f32> {
    let pixel = textureLoad(picture, vec2<i32>(corner.uv), 0);
    if pixel.a < 0.5 {
        discard;
    }
    return select(pixel, pixel * corner.color, pixel.r == pixel.b);
}
