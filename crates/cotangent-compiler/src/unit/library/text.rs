// Text, which compiled code can hold and pass on but not look into. So it takes no cells.

struct str;
struct String;

// Printing is compiled only where a constant rules it out.
#[intrinsic] fn needs_output() {}

impl str {
    fn to_string(&self) -> String { String }
}
impl ToOwned for str {
    type Owned = String;
    fn to_owned(&self) -> String { String }
}
impl String {
    fn new() -> Self { String }
    fn as_str(&self) -> &str { "" }
}
impl From<&str> for String {
    fn from(text: &str) -> Self { String }
}
impl Clone for String {
    fn clone(&self) -> Self { String }
}
impl Default for String {
    fn default() -> Self { String }
}
