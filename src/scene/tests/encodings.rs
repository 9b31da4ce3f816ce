//! Scene files in the encodings and layouts that editors save.

use crate::testing::Tank;

#[test]
fn a_scene_reads_the_same_however_it_is_typed_and_saved() {
    let clean = "# café\n[flock]\ncount = 9\nboundary = \"reflect\"\ndt = 1.0\n[[paint]]\nmap = \"\"\"\ns.\n##\n\"\"\"\n[[spout]]\nmaterial = \"sand\"\n";
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 11] = [
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        clean.replace(' ', "\u{a0}").into(),
        clean.replace('\n', "  \n").replace("\"\"\"  ", "\"\"\"").into(),
        clean.replace("s.\n##\n", "\ts.\n\t##\n\t").into(),
        clean
            .replace("reflect", "Reflect")
            .replace("sand", "SAND")
            .replace("flock", "Flock")
            .into(),
        clean.replace("1.0", "1").replace('9', "9.0").into(),
        clean.replace("[[spout]]", "[spout]").into(),
        utf16(clean),
        encoding_rs::WINDOWS_1252.encode(clean).0.into(),
    ];
    let folder = tempfile::tempdir().unwrap();
    let expected = Tank::new(clean).run(5).checksum();
    for (number, bytes) in variants.iter().enumerate() {
        let path = folder.path().join("my tänk.toml");
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(
            Tank::built_in(path.to_str().unwrap(), &[]).run(5).checksum(),
            expected,
            "variant {number}"
        );
    }
}
