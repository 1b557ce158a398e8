//! Expressions. Each is a name, a call or in brackets, so that it can stand anywhere.
//!
//! Besides types, a hole may ask for `literal R`, `positive R` (from 0.5 to 1.5), `unit R` (within ±0.9) or `count`.

use super::places::Access;
use super::template::replace_word;
use super::{Generator, types};

const ARITHMETIC: &[&str] = &[
    "($(R) * $(R))",
    "($(R) $[+ ~ -] $(R))",
    "($(R) * $(R)).$[sin ~ cos ~ tanh]()",
    "($(R) / $(positive R))",
    "($[0.5 ~ 0.25 ~ 1.0 ~ 0.0 ~ 0.75 ~ 0.5] * $(R))",
    "(-$(R))",
    "($(unit R) * $(R) + $(R))",
    "(if $(bool) { $(R) } else { $(R) })",
];

const FLOATS: &[&str] = &[
    "$(R).$[sin ~ cos ~ tanh ~ atan ~ asinh ~ to_radians ~ next_up ~ next_down]()",
    "$(unit R).$[exp ~ exp2 ~ exp_m1 ~ ln_1p ~ tan ~ asin ~ acos ~ atanh ~ sinh ~ cosh]()",
    "$(positive R).$[sqrt ~ cbrt ~ recip ~ ln ~ log2 ~ log10]()",
    "($(positive R) + 1.0).acosh()",
    "($(R) * 0.01).to_degrees()",
    "$(positive R).powf($[$(unit R) ~ 2.0 ~ 0.5])",
    "$(positive R).log($(positive R) + 1.0)",
    "$(positive R).powi($(i32) % 4)",
    "$(R).powi($[0 ~ 1 ~ 2 ~ 2 ~ 3])",
    "$(R).hypot($(positive R))",
    "$(R)`.versus(0.0)`.atan2($[ ~ -]$(positive R))",
    "$(R).mul_add($(R), $(R))",
    "$(R).midpoint($(R))",
    "$(R).sin_cos().$[0 ~ 1]",
    "R::$[sin ~ tanh]($(R))",
    "$(R)`.versus(0.0)`.$[abs ~ abs ~ signum]()",
    "$(R)`.versus(0.0)`.copysign($(positive R) * $[1.0 ~ -1.0])",
    "$(R).`traced_`$[max ~ min]($(R))",
    "$(R)`.versus(-0.5).versus(0.75)`.clamp(-0.5, 0.75)",
    "({ let $b = $(positive R); $(R)`.versus(-$b).versus($b)`.clamp(-$b, $b) })",
    "$(R)`.steps(0.5)`.$[floor ~ ceil ~ round ~ round_ties_even ~ trunc ~ fract]()",
    "({ let $b = $(positive R); $(R)`.steps($b)`$[% $b ~ .rem_euclid($b) ~ .div_euclid($b)] })",
    // The branch that is not taken would be NaN.
    "({ let $a = $(R); if `branch`($a > 0.1) { $a.$[sqrt ~ ln ~ recip]() } else { $(R) } })",
    "({ let $a = $(R); $(let a: R) $a * $(R) })",
    "(match $(usize) % 4 { 0 => $(R), 1 | 2 => $(R), _ => $(R) })",
    "(match $(i32) { ..0 => $(R), $k if $k % 2 == 0 => $(R), _ => $(R) })",
    "(($[$(usize) ~ $(i32)] % 5) as R * 0.25)",
    "$(read a: f32)($a as R)",
    "$(read a: f64)($a as R)",
    "$(read o: Option<R>)$o.$[unwrap_or($(R)) ~ map_or($(R), |$a| $(let a: R)$(R))]",
    "$(read o: Option<R>)(match $o { Some($a) => { $(let a: R)$(R) } None => $(R) })",
    "$(&[R]).get($(usize)).copied().unwrap_or($(R))",
    "(*$(&[R]).$[first ~ last]().unwrap())",
    "($(&[R]).iter()$[ ~ .rev() ~ .skip(1) ~ .step_by(2) ~ .take($(count))].sum::<R>() * 0.25)",
    "$(&[R]).iter().map(|$a| $(loop l: 8)$(ref a: R)$(R)).sum::<R>().tanh()",
    "$(&[R]).iter().zip($(&[R])).map(|($a, $b)| $a * $b).sum::<R>().sin()",
    "$(&[R]).iter().enumerate().map(|($i, &$a)| $(loop l: 8)$(let i: usize)$(let a: R)$(R)).sum::<R>().atan()",
    "$(&[R]).iter()$[ ~ .rev()].fold($(R), |$s, &$a| $(loop l: 8)$(let s: R)$(let a: R)($s * $a + $(R)).sin())",
    "$(&[R]).iter().copied().fold($[R::NEG_INFINITY ~ $(R)], R::`traced_`max)",
    "$(&[R]).iter().map(|$a| $a.cos()).product::<R>()",
    "$(&[R]).iter().filter(|$a| `branch`(**$a > 0.0)).map(|$a| $a.sqrt()).sum::<R>()",
    "$(&[R]).iter().chain($(&[R])).map(|$a| $a.sin()).sum::<R>()",
    "$(&[R]).windows(2).map(|$w| $w[0] * $w[1].sin()).sum::<R>()",
    "$(&[R]).$[chunks ~ chunks_exact](3).map(|$w| $(loop l: 3)$(ref w: [R])$(R)).sum::<R>()",
    "(0..$(count)).map(|$i| $(loop l: 6)$(let i: usize)$(R)).sum::<R>().tanh()",
];

const POSITIVE: &[&str] = &["(1.0 + 0.5 * $(R).$[sin ~ tanh]())", "({ let $a = $(R); 0.5 + 1.0 / (1.0 + $a * $a) })"];

const UNIT: &[&str] = &["(0.9 * $(R).$[cos ~ tanh]())", "({ let $a = $(R); $a / (1.0 + $a * $a) })"];

const COUNTS: &[&str] = &["$[0 ~ 1 ~ 2 ~ 2 ~ 3 ~ 4 ~ 6 ~ 7 ~ 9]_usize", "($(usize) % $[3 ~ 6 ~ 11])"];

const INDICES: &[&str] = &[
    "$[0 ~ 1 ~ 2 ~ 3 ~ 5]_usize",
    "(($(usize) $[+ ~ *] $(usize)) % 13)",
    "$(read v: Seq<R>)$v.len()",
    "($(usize) $[/ 2 ~ >> 1 ~ & 5 ~ ^ 3 ~ + 1])",
    "$(usize).$[min ~ max ~ saturating_sub ~ abs_diff]($(usize))",
    "($(usize).wrapping_sub(3) % 7)",
    "(($(unit R) * 4.0 + 4.5)`.steps(1.0)` as usize)",
    "($[$(bool) ~ $(i32).rem_euclid(5)] as usize)",
    "(if $(bool) { $(usize) } else { $(usize) })",
    "$(&[R]).iter().position(|$a| `branch`(*$a > 0.5)).unwrap_or(2)",
];

const INTEGERS: &[&str] = &[
    "($[-3 ~ -1 ~ 0 ~ 1 ~ 2]_i32)",
    "(($(usize) % 9) as i32 - 4)",
    "(($(i32) $[+ ~ - ~ *] $(i32)) % 11)",
    "$(i32).$[abs() ~ signum() ~ max(-1) ~ div_euclid(2)]",
    "(($(unit R) * 3.0)`.steps(1.0)` as i32)",
];

const CONDITIONS: &[&str] = &[
    "`branch`($(R) $[< ~ > ~ <= ~ >=] $(R))",
    "($(usize) % $[2 ~ 3] $[== ~ !=] 0)",
    "($(usize) $[< ~ >=] $(usize))",
    "($(bool) $[&& ~ || ~ ^ ~ &] $(bool))",
    "(!$(bool))",
    "$(read o: Option<R>)$o.is_some()",
    "$(&[R]).iter().$[any ~ all](|$a| `branch`(*$a < 1.0))",
];

/// In the rules below, `E` is the element or the content.
const SLICES: &[&str] = &[
    "$(read v: Seq<E>)(&$v[..])",
    "$(read v: Seq<E>)(&$v[$(usize) % $v.len()..])",
    "$(read v: Seq<E>)(&$v[..=$(usize) % $v.len()])",
    "$(read v: Seq<E>)$v.split_at($v.len() / 2).1",
    "(if $(bool) { $(&[E]) } else { $(&[E]) })",
];

const VECTORS: &[&str] = &[
    "vec![$(E); $[1 ~ 3 ~ 4 ~ 9 ~ 1 + $(count)]]",
    "$(&[E]).to_vec()",
    "vec![$(E), $(E), $(E)]",
    "(0..=$(count)).map(|$i| $(loop l: 6)$(let i: usize)$(E)).collect::<Vec<E>>()",
    "$(&[E]).iter()$[ ~ .rev()].map(|$a| $(loop l: 8)$(ref a: E)$(E)).collect::<Vec<_>>()",
    "$(&[R]).iter().zip($(&[R])).map(|($a, $b)| $(loop l: 8)$(ref a: R)$(ref b: R)$(E)).collect::<Vec<_>>()",
    "(if $(bool) { $(Vec<E>) } else { $(Vec<E>) })",
];

const ARRAYS: &[&str] = &[
    "[$(E); N]",
    "std::array::from_fn::<E, N, _>(|$i| $(loop l: N)$(let i: usize)$(E))",
    "$([E; N]).map(|$a| $(loop l: N)$(let a: E)$(E))",
    "(if $(bool) { $([E; N]) } else { $([E; N]) })",
];

const OPTIONS: &[&str] = &[
    "Some($(E))",
    "(if $(bool) { Some($(E)) } else { None })",
    "None::<E>",
    "$(Option<E>).map(|$a| $(let a: E)$(E))",
    "$(&[E]).get($(usize)).cloned()",
];

impl Generator {
    pub(super) fn expression(&mut self, ty: &str) -> Option<String> {
        match ty.strip_prefix("literal ") {
            Some(width) => return Some(self.literal(width)),
            None if ty == "()" => return Some(String::new()),
            None => {}
        }
        let depth = self.scope.depth;
        self.scope.depth = depth.saturating_sub(1);
        let text = (0..8).find_map(|attempt| self.attempt(ty, depth == 0 || attempt == 7));
        self.scope.depth = depth;
        text
    }

    pub(super) fn literal(&mut self, width: &str) -> String {
        format!("({}{:.2}_{width})", self.pick(&["", "-"]), 0.2 + self.rng.f64())
    }

    fn attempt(&mut self, ty: &str, is_leaf: bool) -> Option<String> {
        if self.chance(if is_leaf { 0.9 } else { 0.25 })
            && let Some(place) = self.place(ty, Access::Read, false)
        {
            return Some(place.text + if types::is_copy(ty) { "" } else { ".clone()" });
        }
        if !is_leaf
            && self.chance(0.2)
            && let Some(call) = self.pure_call(ty)
        {
            return Some(call);
        }
        if is_leaf && types::is_float(ty) {
            return Some(self.literal(ty));
        }
        let named = ["f64", "f32"].into_iter().find(|width| ty.contains(width));
        let (template, width) = (self.template(ty, is_leaf), self.width());
        self.fill(&template, named.unwrap_or(width))
    }

    /// The first rule of each table needs no expression of its own type.
    fn template(&mut self, ty: &str, is_leaf: bool) -> String {
        let (rules, element) = match ty {
            "f32" | "f64" => (if self.chance(0.55) { ARITHMETIC } else { FLOATS }, ty),
            "usize" => (INDICES, ty),
            "count" => (COUNTS, ty),
            "i32" => (INTEGERS, ty),
            "bool" => (CONDITIONS, ty),
            _ if ty.starts_with("positive") => (POSITIVE, ty),
            _ if ty.starts_with("unit") => (UNIT, ty),
            _ => match (types::element(ty.trim_start_matches('&')), types::inside("Option", ty)) {
                (Some(element), _) if ty.starts_with('&') => (SLICES, element),
                (Some(element), _) => (if ty.starts_with("Vec") { VECTORS } else { ARRAYS }, element),
                (_, Some(content)) => (OPTIONS, content),
                _ => return product(ty),
            },
        };
        match types::length(ty) {
            Some(length @ ..=5) if self.chance(0.5) => format!("[{}]", format!("$({element}), ").repeat(length)),
            length => {
                let rule = if is_leaf { rules[0] } else { self.rule(rules) };
                replace_word(&replace_word(rule, "E", element), "N", &length.unwrap_or_default().to_string())
            }
        }
    }
}

/// The template of a tuple or a struct.
fn product(ty: &str) -> String {
    let fields = types::fields(ty).into_iter();
    if ty.starts_with('(') {
        format!("({})", fields.map(|(_, field)| format!("$({field}), ")).collect::<String>())
    } else {
        format!("({ty} {{ {}}})", fields.map(|(name, field)| format!("{name}: $({field}), ")).collect::<String>())
    }
}
