//! PNG and JPEG files as paint.

use bevy::math::UVec2;

use crate::scene::{Picture, Scene};
use crate::testing::Tank;

/// Blue above brown.
const JPEG: &[u8] = include_bytes!("../../../tests/samples/water-over-sand.jpg");

/// The map of a world that a picture is painted into.
fn import(picture: &[u8], world: &str) -> Result<Vec<String>, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("art.png"), picture).unwrap();
    std::fs::write(
        folder.path().join("scene.toml"),
        format!("world = {world}\npaint = [{{ image = 'art.png' }}]"),
    )
    .unwrap();
    let scene =
        Scene::open(folder.path().join("scene.toml"), &[]).map_err(|error| error.to_string())?;
    Ok(Tank(crate::Simulation::new(&scene)).map())
}

/// A PNG two pixels wide and one high.
fn two_pixels(
    colour: png::ColorType,
    depth: png::BitDepth,
    data: &[u8],
    set_up: impl Fn(&mut png::Encoder<&mut Vec<u8>>),
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    set_up(&mut encoder);
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

#[test]
fn a_png_of_any_kind_becomes_the_nearest_materials_and_transparency_stays_empty() {
    use png::{BitDepth::*, ColorType::*};
    const WORLD: &str = "{ width = 4, height = 4 }";
    let water = [0x20, 0x88, 0xbb];
    let kinds = [
        two_pixels(Rgba, Eight, &[[0x20, 0x88, 0xbb, 255], [9, 9, 9, 0]].concat(), |_| {}),
        two_pixels(
            Rgba,
            Sixteen,
            &[[0x20, 0, 0x88, 0, 0xbb, 0, 255, 255], [0; 8]].concat(),
            |_| {},
        ),
        two_pixels(Rgb, Eight, &[water, [0; 3]].concat(), |png| png.set_trns(vec![0; 6])),
        two_pixels(Indexed, One, &[0b0100_0000], |png| {
            png.set_palette([water, [255; 3]].concat());
            png.set_trns(vec![255, 0]);
        }),
    ];
    for png in &kinds {
        assert_eq!(import(png, WORLD).unwrap(), ["....", "ww..", "ww..", "...."]);
    }
    assert_eq!(
        import(
            &two_pixels(GrayscaleAlpha, Eight, &[255, 255, 0, 0], |_| {}),
            "{ width = 2, height = 1 }"
        )
        .unwrap(),
        ["*."]
    );
    assert_eq!(
        import(&two_pixels(Grayscale, Two, &[0b1111_0000], |_| {}), "{ width = 1, height = 1 }")
            .unwrap(),
        ["*"]
    );
    assert!(import(&kinds[0][..40], WORLD).unwrap_err().contains("the PNG is damaged"));
    assert!(import(b"hello", WORLD).unwrap_err().contains("line 2: cannot read"));
}

#[test]
fn a_material_that_is_not_in_pictures_is_used_only_where_it_is_named() {
    let brick_red = [0xa0, 0x44, 0x2c].repeat(2);
    let png = two_pixels(png::ColorType::Rgb, png::BitDepth::Eight, &brick_red, |_| {});
    let has_brick = |keys: &str, overrides: &[String]| {
        let toml = format!("paint = {{ image = 'red.png', {keys} }}");
        let scene = Scene::read_through(&|_, _| Ok(png.clone()), "scene", &toml, overrides);
        Tank(crate::Simulation::new(&scene.unwrap())).count("brick") > 0
    };
    assert!(!has_brick("loose = false", &[]) && !has_brick("material = 'solid'", &[]));
    assert!(has_brick("material = ['solid', 'brick']", &[]));
    assert!(has_brick("material = 'solid'", &["material.brick.in_pictures=true".into()]));
}

/// EXIF data that holds only an orientation.
fn exif(orientation: u8) -> Vec<u8> {
    [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[orientation][..], &[0; 6]].concat()
}

/// The sample JPEG with some bytes after its first marker.
fn jpeg_with(inserted: &[u8]) -> Vec<u8> {
    [&JPEG[..2], inserted, &JPEG[2..]].concat()
}

fn exif_segment(exif: &[u8]) -> Vec<u8> {
    [&[0xff, 0xe1, 0, exif.len() as u8 + 8], &b"Exif\0\0"[..], exif].concat()
}

fn pixels(bytes: &[u8]) -> Vec<[u8; 3]> {
    crate::save::Image::from_bytes("picture", bytes).unwrap().pixels
}

#[test]
fn a_png_is_turned_as_its_orientation_says() {
    // Stored as 1 2 3 above 4 5 6.
    for (orientation, width, expected) in [
        (1, 3, [1, 2, 3, 4, 5, 6]),
        (2, 3, [3, 2, 1, 6, 5, 4]),
        (3, 3, [6, 5, 4, 3, 2, 1]),
        (4, 3, [4, 5, 6, 1, 2, 3]),
        (5, 2, [1, 4, 2, 5, 3, 6]),
        (6, 2, [4, 1, 5, 2, 6, 3]),
        (7, 2, [6, 3, 5, 2, 4, 1]),
        (8, 2, [3, 6, 2, 5, 1, 4]),
        (9, 3, [1, 2, 3, 4, 5, 6]),
    ] {
        let mut png = Vec::new();
        let mut writer = png::Encoder::new(&mut png, 3, 2).write_header().unwrap();
        writer.write_chunk(png::chunk::eXIf, &exif(orientation)).unwrap();
        writer.write_image_data(&[1, 2, 3, 4, 5, 6]).unwrap();
        writer.finish().unwrap();
        assert_eq!(Picture::from_bytes("", &png).unwrap().size.x, width);
        assert_eq!(pixels(&png), expected.map(|grey| [grey; 3]), "orientation {orientation}");
    }
}

#[test]
fn a_16_bit_png_keeps_the_high_byte_of_each_channel() {
    let data = [0x10, 0xff, 0xf0, 0x00];
    let png = two_pixels(png::ColorType::Grayscale, png::BitDepth::Sixteen, &data, |_| {});
    assert_eq!(pixels(&png), [[0x10; 3], [0xf0; 3]]);
    assert_eq!(Picture::from_bytes("", &png).unwrap().colour(UVec2::new(2, 0)), None);
}

#[test]
fn a_jpeg_is_turned_even_if_its_exif_is_flawed() {
    let mut upside_down = pixels(JPEG);
    upside_down.reverse();
    assert_ne!(upside_down, pixels(JPEG));
    let sound = exif(3);
    let cut_short = &sound[..sound.len() - 4];
    let linked_to_nothing = [cut_short, &[0, 0, 0x7f, 0]].concat();
    for exif in [&sound, cut_short, &linked_to_nothing] {
        assert_eq!(pixels(&jpeg_with(&exif_segment(exif))), upside_down);
    }
    assert_eq!(pixels(&jpeg_with(&exif_segment(b"not exif"))), pixels(JPEG));
}

#[test]
fn padding_in_or_after_a_jpeg_changes_nothing() {
    let between_segments = |byte| jpeg_with(&[exif_segment(&exif(1)), vec![byte; 9]].concat());
    let before_the_end = [&JPEG[..JPEG.len() - 2], &[0; 9], &[0xff, 0xd9]].concat();
    let after_the_end = [JPEG, b"\0\0a video\xff\xda\0\x02"].concat();
    for padded in [between_segments(0), between_segments(0xff), before_the_end, after_the_end] {
        assert_eq!(pixels(&padded), pixels(JPEG));
    }
}

#[test]
fn a_jpeg_that_is_cut_short_is_refused() {
    // An embedded thumbnail has an end marker of its own.
    let jpeg = jpeg_with(&exif_segment(&[0xff, 0xd8, 0xff, 0xd9]));
    for length in 3..jpeg.len() - 2 {
        let error = Picture::from_bytes("photo", &jpeg[..length]).err().unwrap().to_string();
        assert!(error.starts_with("cannot read photo: the JPEG is damaged"), "{length}: {error}");
    }
}

#[test]
fn a_jpeg_that_claims_too_many_pixels_is_refused_by_its_header() {
    let mut jpeg = JPEG.to_vec();
    let frame = jpeg.array_windows().position(|marker| *marker == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..frame + 9].fill(0xff);
    let error = Picture::from_bytes("photo", &jpeg).err().unwrap().to_string();
    assert!(error.contains("65535 x 65535 pixels, and the limit is 64000000"), "{error}");
}
