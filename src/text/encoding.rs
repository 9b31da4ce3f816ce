//! Turns the bytes of a file into text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// The text in some bytes, in the encoding that their byte order mark names or that they look like.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    text.into()
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    /// Short files in which a name is all that is not ASCII, which gives a detector least to go on.
    fn files_with(name: &str) -> [String; 3] {
        [
            format!("x,y,species\n1,2,{name}\n"),
            format!("id;x;y;species\n0;1,5;2;{name}\n1;3;4;{name}\n"),
            format!("[[species]]\nname = \"{name}\"\ncount = 3\n"),
        ]
    }

    #[test]
    fn shift_jis_reads_right() {
        let names = ["メダカ", "いわし", "錦鯉", "マグロ", "秋刀魚", "金魚すくい"];
        for text in names.into_iter().flat_map(files_with) {
            assert_eq!(decode(&SHIFT_JIS.encode(&text).0), text);
        }
    }

    #[test]
    fn windows_1252_reads_right() {
        let names = ["hälleflundra", "mérou", "döbel", "salmão", "ørret", "atún", "weißfisch"];
        for text in names.into_iter().flat_map(files_with) {
            assert_eq!(decode(&WINDOWS_1252.encode(&text).0), text);
        }
    }

    #[test]
    fn unicode_reads_right_in_utf_8_and_in_utf_16_of_either_byte_order() {
        for text in ["mérou", "金魚", "ปลากัด", "tetra"].into_iter().flat_map(files_with)
        {
            let marked = format!("\u{feff}{text}");
            let little_endian: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big_endian: Vec<_> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), marked.as_bytes(), &little_endian, &big_endian] {
                assert_eq!(decode(bytes), text);
            }
        }
    }

    #[test]
    fn windows_1251_reads_right() {
        for text in ["карась", "щука", "окунь"].into_iter().flat_map(files_with) {
            assert_eq!(decode(&WINDOWS_1251.encode(&text).0), text);
        }
    }
}
