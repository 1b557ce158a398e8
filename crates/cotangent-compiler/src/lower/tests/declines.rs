//! What is left to the general tier, and the limits.

use super::{lowered, lowered_with, objective};

fn reason(items: &str, body: &str) -> String {
    objective(&lowered(&format!("{items} fn objective(x: &[f64]) -> f64 {{ {body} }}"))).expect_err(body)
}

#[test]
fn each_doubt_is_named() {
    let cases = [
        (
            "fn f(g: &dyn Fn(f64) -> f64) -> f64 { g(1.0) }",
            "f(&|t| t)",
            "it uses `f`, which is not compiled: a `dyn` type",
        ),
        ("", "x[0].gamma()", "the method `gamma` of `f64` is not known"),
        ("", "println!(); x[0]", "printing"),
        ("", "dbg!(x[0])", "the macro `dbg!`"),
        ("macro_rules! vec { () => {} }", "vec![1.0][0]", "the macro `vec!` is not std's"),
        ("", "macro_rules! vec { () => {} } x[0]", "a macro or an extern block"),
        ("", "let a = 1.0; macro_rules! m { () => { a } } let a = x[0]; a * m!()", "which `a`"),
        ("fn g(t: f64) -> f64 { t } macro_rules! m { () => { g(1.0) } }", "let g = |t| x[0] * t; m!()", "which `g`"),
        ("macro_rules! m { ($v:ident) => { let $v = [1.0]; } }", "m!(x); x[0]", "cannot be followed"),
        ("#[cfg(test)] macro_rules! m { () => { 1.0 } }", "m!()", "cannot be followed"),
        ("macro_rules! m { () => { 1.0 } } again!();", "m!()", "cannot be followed"),
        ("macro_rules! m { ($(a)* a b) => { 1.0 }; ($($t:tt)*) => { 2.0 } }", "m!(a a b)", "cannot be followed"),
        ("macro_rules! m { ($($t:tt)*) => { m!($($t)* $($t)*) } }", "m!(a)", "cannot be followed"),
        ("", "if \"a\" == \"b\" { 1.0 } else { 0.0 }", "`PartialEq` for `str`"),
        ("", "match \"a\" { \"b\" => 1.0, _ => 0.0 }", "comparing text"),
        ("", "\"a\".len() as f64", "the method `len`"),
        ("", "let mut y = x.to_vec(); y.sort_unstable_by(|a, b| a.abs().total_cmp(&b.abs())); y[0]", "ties"),
        ("", "#[cfg(test)] let x = [1.0]; x[0]", "the attribute `cfg`"),
        ("struct S(#[cfg(test)] u8, f64);", "S(x[0]).0", "the attribute `cfg`"),
        ("#[differentiable(derivative = 1.0)] fn f(t: f64) -> f64 { t }", "f(x[0])", "a rule of its own"),
        ("#[no_derivative] fn f(t: f64) -> f64 { t }", "f(x[0])", "marked `#[no_derivative]`"),
        ("", "elsewhere(x[0])", "it uses `elsewhere`, which is not compiled: it is not a `#[differentiable]` function"),
        ("", "1u128 as f64", "the type `u128`"),
        ("struct S(f64); impl Drop for S { fn drop(&mut self) {} }", "S(x[0]).0", "hand-written `drop`"),
        (
            "struct S(f64); impl Clone for S { fn clone(&self) -> S { S(0.0) } }",
            "vec![S(x[0]); 2][0].0",
            "the impl of `Clone`",
        ),
        (
            "#[derive(PartialEq, PartialOrd)] struct S(f64);",
            "if S(x[0]) < S(1.0) { 1.0 } else { 0.0 }",
            "ordering values of `S`",
        ),
        (
            "trait T { fn abs(&self) -> f64; } impl T for f64 { fn abs(&self) -> f64 { 1.0 } }",
            "(&x[0]).abs()",
            "a user's trait",
        ),
        ("impl Other for f64 { fn abs(&self) -> f64 { 1.0 } }", "(&x[0]).abs()", "also has a method `abs`"),
        ("", "let mut n = 0.0; x.iter().map(|v| { n += v; n }).skip(1).sum()", "side effects"),
        ("", "x.iter().filter(|v| **v > 0.0).rev().sum()", "unknown length"),
        ("", "let mut all = x.iter(); all.any(|v| *v > 0.0); all.sum()", "may be used again"),
        ("", "*x.iter().rev().next().unwrap()", "one by one"),
        ("", "match x.first() { Some(&V) => V, None => 0.0 }", "whether `V` is a variable"),
        ("macro_rules! m { ($e:expr) => {{ let T = 2.0; T * $e }} }", "let T = x[0]; m!(T)", "which `T`"),
        (
            "struct S(f64); impl S { fn neg(&mut self) { self.0 = -self.0 } }
            impl std::ops::Neg for S { type Output = S; fn neg(self) -> S { S(-self.0) } }",
            "let mut s = S(x[0]); s.neg(); s.0",
            "the trait `Neg` is in scope",
        ),
        ("", "let mut s = (0.0, x); let mut f = || { s.0 += 1.0; s.1[0] }; s.1 = &x[1..]; f()", "may be replaced"),
        (
            "struct S<'a>(&'a [f64]); impl S<'_> { fn skip(&mut self) { self.0 = &self.0[1..] } }",
            "let s = &mut S(x); let mut t = 0.0; for v in (0..2).map(|i| s.0[i]) { s.skip(); t += v; } t",
            "may be replaced",
        ),
        ("", "{ use elsewhere::*; x[0] }", "not certain what `x` means"),
        ("struct S(Vec<S>);", "S(Vec::new()).0.len() as f64", "contains itself"),
        ("", "stop_gradient(x.to_vec())[0]", "can still be written to"),
        ("", "stop_gradient(&vec![x.to_vec()])[0][0]", "nested buffers"),
    ];
    for (items, body, expected) in cases {
        let reason = reason(items, body);
        assert!(reason.contains(expected), "`{body}` is declined because {reason}");
    }
}

#[test]
fn code_that_rustc_will_reject_is_declined() {
    let bodies = [
        "x[0] & x[1]",
        "!x[0]",
        "true as f64",
        "(1 << x[0]) as f64",
        "for t in 0.0..x[0] {} 0.0",
        "x[0].sin(1.0)",
        "loop { let f = || break; f(); }",
        "let (a, b) = x[0]; a",
        "let y = *x; y[0]",
        "x[0.5]",
        "break 'nowhere",
        "",
    ];
    for body in bodies {
        reason("", body);
    }
    reason("const A: f64 = B; const B: f64 = A;", "A");
    reason("type A = B; type B = A;", "let a: A = x[0]; a");
    reason("struct S; impl std::ops::Neg for S { type Output = f64; fn neg(self) {} }", "-S + 1.0");
}

#[test]
fn a_loop_may_not_swap_constant_data_for_active() {
    let source = |step: &str| {
        format!(
            "struct D(Vec<f64>); fn first(#[no_derivative] d: &D) -> f64 {{ d.0[0] }}
            fn objective(#[no_derivative] constant: &D, active: &D) -> f64 {{
                let (mut d, mut t) = (constant, 0.0);
                while t < 9.0 {{ for _ in &active.0 {{ t += first(d); }} {step} }}
                t
            }}"
        )
    };
    assert!(objective(&lowered(&source(""))).is_ok());
    assert!(objective(&lowered(&source("d = active;"))).unwrap_err().contains("which data"));
}

#[test]
fn a_decline_points_at_the_users_line() {
    let source = "fn objective(x: &[f64]) -> f64 {\n let kept = x.iter().filter(|v| **v > 0.0);\n kept.rev()\n.sum() }";
    assert_eq!(lowered(source).items[0].outcome.as_ref().err().unwrap().span.start().line, 3);
}

#[test]
fn an_outside_callee_needs_types_that_all_units_know() {
    let source = "struct S; fn objective(x: &[f64]) -> f64 { f(&S) }";
    assert!(objective(&lowered_with(source, &["fn f(s: &S) -> f64"])).unwrap_err().contains("the type `S`"));
}

/// On half of the stack that rustc gives a macro.
fn outcome(source: String) -> Result<usize, String> {
    let size = move || {
        let lowered = lowered(&source);
        objective(&lowered).map(|index| lowered.module.functions[index].body.size())
    };
    std::thread::Builder::new().stack_size(4 << 20).spawn(size).unwrap().join().unwrap()
}

fn of_body(body: String) -> Result<usize, String> {
    outcome(format!("fn objective(x: &[f64]) -> f64 {{ let mut t = x[0]; {body} t }}"))
}

#[test]
fn the_output_grows_linearly() {
    for statement in
        ["t = t * 0.5 + x[1].sin();", "let a = t + 1.0; if a > 9.0 { return t; }", "for v in x { t += v; }"]
    {
        let [small, large] = [300, 3000].map(|count| of_body(statement.repeat(count)).unwrap());
        assert!(large < 11 * small, "`{statement}` grows from {small} to {large}");
    }
}

#[test]
fn what_would_explode_is_declined() {
    assert!(of_body(format!("t = t {};", "+ t".repeat(200))).is_ok());
    assert!(of_body(format!("t = t {};", "+ t".repeat(400))).unwrap_err().contains("nest"));
    assert!(of_body(format!("{} t += 1.0; {}", "for _ in x {".repeat(12), "}".repeat(12))).is_ok());
    assert!(
        of_body(format!("{} t += 1.0; {}", "for _ in x.iter().map(|v| v) {".repeat(60), "}".repeat(60)))
            .unwrap_err()
            .contains("deep")
    );
    assert!(of_body(format!("let a = t; {}", "let a = (a, a);".repeat(60))).is_err());
    assert!(of_body(format!("let f = |t: f64| t; {} t = f(t);", "let f = |t: f64| f(f(t));".repeat(40))).is_err());
    let endless = "fn f<T>(t: T) -> f64 { f((t,)) } fn objective(x: &[f64]) -> f64 { f(x) }";
    assert!(outcome(endless.to_owned()).is_err());
}
