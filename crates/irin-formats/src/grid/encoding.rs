//! Which encoding a text file is in.

use std::collections::HashSet;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// Legacy encodings, each with a country whose domain the detector takes as a hint toward it.
const HINTS: [(&Encoding, &str); 10] = [
    (encoding_rs::WINDOWS_1252, "uk"),
    (encoding_rs::WINDOWS_1250, "cz"),
    (encoding_rs::WINDOWS_1254, "tr"),
    (encoding_rs::WINDOWS_1257, "lt"),
    (encoding_rs::WINDOWS_1251, "ru"),
    (encoding_rs::WINDOWS_1253, "gr"),
    (encoding_rs::WINDOWS_1255, "il"),
    (encoding_rs::WINDOWS_1256, "eg"),
    (encoding_rs::WINDOWS_874, "th"),
    (encoding_rs::WINDOWS_1258, "vn"),
];

/// With no more different bytes outside ASCII than this, each standing alone, the detector has too little to go on.
const FEW_LETTERS: usize = 4;

/// The encoding of a file that starts so: the detector's one guess. `expected_words` choose its hint, and with none
/// that is Western.
pub(super) fn guess(start: &[u8], expected_words: &str) -> &'static Encoding {
    // The detector is slow once it has met a letter outside ASCII, and needs few of them.
    let first = Encoding::ascii_valid_up_to(start);
    let rest = &start[first..start.len().min(first + (1 << 15))];
    let has_few = rest.windows(2).all(|pair| pair[0].is_ascii() || pair[1].is_ascii())
        && rest.iter().filter(|byte| !byte.is_ascii()).collect::<HashSet<_>>().len() <= FEW_LETTERS;
    // It counts every repeat of `±` or `µg` as evidence for Japanese or Chinese, until that outweighs any hint.
    let length = first + if has_few { rest.len().min(2) } else { rest.len() };
    // A hint rules out the neighbouring Latin encodings, so it is not given against plenty of evidence.
    let needs_hint = has_few || !expected_words.is_ascii();
    let hint = HINTS.iter().find(|(encoding, _)| needs_hint && !encoding.encode(expected_words).2);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&start[..length], false);
    detector.guess(hint.map(|(_, domain)| domain.as_bytes()), Utf8Detection::Allow)
}

/// The encoding with this label, which may be spelled as Python or R spell it.
pub(super) fn named(label: &str) -> Result<&'static Encoding, String> {
    let hyphened = label.to_lowercase().replace(['_', ' '], "-");
    let unmarked = hyphened.trim_end_matches("-sig").trim_end_matches("-bom");
    let joined = unmarked.replace('-', "");
    let spellings = [label, unmarked, &joined, &joined.replace("utf", "utf-"), &joined.replace("cp", "ms")];
    spellings.iter().find_map(|it| Encoding::for_label_no_replacement(it.as_bytes())).ok_or_else(|| {
        format!(
            "{label:?} is not a known encoding; the names are those of the web, such as utf-8, utf-16le, \
             windows-1250 to windows-1258, iso-8859-2, macintosh, shift_jis, gbk, big5 and euc-kr"
        )
    })
}
