//! Ids that are made from names.

const MARK: &str = ".u";
const DIGITS: usize = 8;

/// An id is ASCII, so a name in another script would leave only dashes. A hash of the name tells such ids apart.
pub fn slug(name: &str) -> String {
    let slug = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"-_./".contains(c), "-");
    if name.is_ascii() {
        return slug;
    }
    // FNV-1a. Stored packs refer to these ids, so it can never change.
    let hash = name.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{slug}{MARK}{hash:0DIGITS$x}")
}

/// The id of the rule in a file that states none.
pub fn id_of_file(path: &str) -> String {
    let slug = slug(path.trim_end_matches(".toml"));
    if slug.contains('/') { slug } else { format!("site/{slug}") }
}

/// An id without its hash, which is how the first release wrote it and stored packs may still refer to it.
pub fn unhashed(id: &str) -> &str {
    let (slug, suffix) = id.split_at_checked(id.len().saturating_sub(MARK.len() + DIGITS)).unwrap_or_default();
    let is_hash = |digits: &str| digits.len() == DIGITS && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    if suffix.strip_prefix(MARK).is_some_and(is_hash) { slug } else { id }
}
