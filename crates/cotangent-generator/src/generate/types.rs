//! Types, which are held as their Rust spelling. In the lists, `R` is a float.

pub const COMMON: [&str; 5] = ["R", "R", "Vec<R>", "Vec<R>", "usize"];

pub const RARE: &[&str] = &[
    "i32",
    "bool",
    "[R; 2]",
    "[R; 3]",
    "[R; 5]",
    "[R; 9]",
    "[R; 70]",
    "[[R; 2]; 3]",
    "[usize; 3]",
    "(R, R)",
    "(R, usize)",
    "(Vec<R>, R)",
    "Vec<usize>",
    "Vec<Vec<R>>",
    "Vec<Vec<R>>",
    "Vec<[R; 2]>",
    "Vec<(R, usize)>",
    "Vec<Option<R>>",
    "Option<R>",
    "Option<Vec<R>>",
    "Point",
    "Body",
    "Vec<Point>",
    "Vec<Body>",
];

pub struct Struct {
    pub name: &'static str,
    pub derives: &'static str,
    pub fields: &'static [(&'static str, &'static str)],
}

pub const STRUCTS: &[Struct] = &[
    Struct { name: "Point", derives: "Clone, Copy", fields: &[("u", "f64"), ("v", "f64")] },
    Struct {
        name: "Body",
        derives: "Clone",
        fields: &[("mass", "f64"), ("tag", "usize"), ("spin", "[f32; 2]"), ("trail", "Vec<f64>")],
    },
];

pub fn names_a_struct(ty: &str) -> bool {
    STRUCTS.iter().any(|each| ty.contains(each.name))
}

pub fn is_float(ty: &str) -> bool {
    matches!(ty, "f32" | "f64")
}

pub fn is_copy(ty: &str) -> bool {
    !ty.contains("Vec") && !ty.contains("Body")
}

pub fn is_slice(ty: &str) -> bool {
    ty.starts_with('[') && length(ty).is_none()
}

/// `T`, if the type is `wrapper<T>`.
pub fn inside<'t>(wrapper: &str, ty: &'t str) -> Option<&'t str> {
    ty.strip_prefix(wrapper)?.strip_prefix('<')?.strip_suffix('>')
}

pub fn length(array: &str) -> Option<usize> {
    array.strip_suffix(']')?.rsplit_once("; ")?.1.parse().ok()
}

/// The element of a vector, an array or a slice.
pub fn element(ty: &str) -> Option<&str> {
    match length(ty) {
        Some(_) => Some(ty[1..].rsplit_once("; ")?.0),
        None => inside("Vec", ty).or_else(|| ty.strip_prefix('[')?.strip_suffix(']')),
    }
}

/// The fields of a tuple or a struct, with their types.
pub fn fields(ty: &str) -> Vec<(&'static str, &str)> {
    match ty.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        Some(pair) => ["0", "1"].into_iter().zip(pair.split(", ")).collect(),
        None => STRUCTS.iter().find(|each| each.name == ty).map_or(Vec::new(), |each| each.fields.to_vec()),
    }
}

/// A pattern is a type, or `Seq<T>` for any sequence of `T`.
pub fn matches(pattern: &str, ty: &str) -> bool {
    pattern == ty || inside("Seq", pattern).is_some_and(|wanted| element(ty) == Some(wanted))
}

/// Whether the type, or any part of it, matches.
pub fn holds(ty: &str, pattern: &str) -> bool {
    matches(pattern, ty)
        || element(ty).is_some_and(|element| holds(element, pattern))
        || fields(ty).iter().any(|(_, field)| holds(field, pattern))
}
