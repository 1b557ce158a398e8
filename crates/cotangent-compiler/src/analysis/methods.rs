//! What the passes know about the methods of floats and integers. The derivatives themselves are in the run-time
//! crate's table of partials.

/// Steps: their derivative is zero wherever it exists.
const FLAT: &[&str] = &["floor", "ceil", "round", "round_ties_even", "trunc", "signum", "div_euclid"];

/// What stands for the methods of these names under `fast_math`. They vectorise, but are too dear to repeat.
const FAST: &[&str] = &["fast_cos", "fast_exp", "fast_ln", "fast_sin", "fast_tanh"];

/// They take the best so far and a term, in any order of the terms, and have no derivative. See Note [Extremes].
const SEARCHES: &[&str] = &["fast_max", "fast_min"];

/// The functions of `cotangent::special` that take one float.
const SPECIAL: &[&str] = &["digamma", "erf", "erfc", "ln_gamma", "ln_normal_cdf", "logistic", "normal_cdf", "softplus"];

/// A few instructions, and no call into the maths library.
const CHEAP: &[&str] = &[
    "abs",
    "ceil",
    "clamp",
    "copysign",
    "floor",
    "fract",
    "max",
    "min",
    "mul_add",
    "powi",
    "recip",
    "signum",
    "sqrt",
    "to_degrees",
    "to_radians",
    "trunc",
];

/// Their partials are cheap though they are not.
const CHEAP_PARTIALS: &[&str] = &["atan", "cbrt", "div", "exp", "exp2", "ln", "ln_1p", "log10", "log2", "tan"];

/// The integer methods that cannot panic, besides the `wrapping_` and `saturating_` sums and products.
const TOTAL: &[&str] = &[
    "abs_diff",
    "count_ones",
    "count_zeros",
    "is_power_of_two",
    "leading_zeros",
    "max",
    "min",
    "rotate_left",
    "rotate_right",
    "signum",
    "trailing_zeros",
    "unsigned_abs",
];

pub fn fast_name(name: &str) -> Option<&'static str> {
    FAST.iter().copied().find(|&fast| plain_name(fast) == name)
}

pub fn plain_name(name: &str) -> &str {
    name.strip_prefix("fast_").unwrap_or(name)
}

pub fn is_fast(name: &str) -> bool {
    plain_name(name) != name
}

/// Its fast form holds only for small arguments.
pub fn takes_angle(name: &str) -> bool {
    matches!(name, "fast_sin" | "fast_cos")
}

pub fn is_special(name: &str) -> bool {
    SPECIAL.contains(&name)
}

pub fn is_search(name: &str) -> bool {
    SEARCHES.contains(&name)
}

pub fn has_no_slope(name: &str) -> bool {
    FLAT.contains(&name) || is_search(name)
}

pub fn is_cheap(name: &str) -> bool {
    CHEAP.contains(&name) || is_search(name) || name.starts_with("is_")
}

pub fn has_cheap_partials(name: &str) -> bool {
    CHEAP.contains(&name) || CHEAP_PARTIALS.contains(&plain_name(name))
}

pub fn may_panic(name: &str, on_floats: bool) -> bool {
    if on_floats {
        return name == "clamp";
    }
    let operation = name.strip_prefix("wrapping_").or(name.strip_prefix("saturating_"));
    !TOTAL.contains(&name) && !matches!(operation, Some("add" | "sub" | "mul"))
}

pub fn partials_read_operand(name: &str, position: usize) -> bool {
    match plain_name(name) {
        "exp" | "exp2" | "sqrt" | "recip" | "cbrt" | "tan" => false,
        "midpoint" | "fract" | "next_up" | "next_down" | "to_degrees" | "to_radians" => false,
        "div" => position == 1,
        "mul_add" => position < 2,
        _ => true,
    }
}

pub fn partial_reads_result(name: &str, position: usize) -> bool {
    match name {
        "div" | "rem" | "rem_euclid" => position == 1,
        _ => ["exp", "exp2", "sqrt", "recip", "cbrt", "tan", "hypot", "powf", "tanh"].contains(&plain_name(name)),
    }
}
