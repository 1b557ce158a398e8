//! Statements. Shrinking removes whole lines, so what ends a loop shares a line with its head.

use super::Generator;
use super::lanes::LANES;
use super::places::Access;
use super::traffic::TRAFFIC;

const ASSIGNMENTS: &[&str] = &[
    "let mut $a$[ ~ : T] = $(T); $(mut a: T)",
    "$(write a: R)$a $[= ~ = ~ += ~ -=] $(R);",
    "let mut $v = $(Vec<R>); $(mut v: Vec<R>)",
    "let $a = $(R); $(let a: R)",
    "$(write a: R)$a $[*= $(unit R) ~ /= $(positive R) ~ *= $a.cos()];",
    "$(write a: T)$a = $(T);",
    "$(write a: T)$a = $(T);",
    "let (mut $a, $b) = ($(T), $(R)); $(mut a: T)$(let b: R)",
    "$(write a: R)$(write b: R)($a, $b) = ($b, $a * $(R));",
    "$(lend a: T)$(lend b: T)std::mem::swap(&mut $a, &mut $b);",
    "$(lend a: T)let mut $b = std::mem::replace(&mut $a, $(T)); $(mut b: T)",
    "$(write o: Option<R>)let $a = $o.take().unwrap_or(0.5); $(let a: R)",
    // This one may panic.
    "$(share v: Seq<R>)let $a = $v[$(usize) % $[2 ~ 4]]; $(let a: R)",
];

const BUFFERS: &[&str] = &[
    "$(write v: Vec<R>)let $e = $(R);
    if $v.len() < 30 { $v.push($e); }",
    "$(write v: Vec<T>)let $e = $(T);
    if $v.len() < 12 { $v.$[push($e) ~ insert(0, $e) ~ resize(13, $e)]; }",
    "$(write v: Vec<R>)let $a = if $v.len() > 1 { $v.$[pop().unwrap() ~ remove(0)] } else { $v[0] }; $(let a: R)",
    "$(lend v: Vec<R>)$v.$[clear() ~ truncate(2)]; $v.$[extend_from_slice($(&[R])) ~ extend($(Vec<R>)) ~ push($(R))];",
    "$(write v: Seq<R>)let ($i, $j) = ($(usize) % $v.len(), $(usize) % $v.len());
    $v.swap($i, $j);",
    "$(lend v: Seq<R>)$v.$[reverse() ~ fill($(R))];",
    "$(lend v: Seq<R>)$(share w: Seq<R>)let $n = $v.len().min($w.len());
    $v[..$n].copy_from_slice(&$w[..$n]);",
    "let mut $v: Vec<T> = $[Vec::new() ~ Vec::with_capacity(2)];
    '$l: for $i in 0..=$(count) { $(loop l: 6)$(let i: usize)
        $v.push($(T));
    } $(mut v: Vec<T>)",
    // A buffer that is born in one iteration and read in the next.
    "$(write v: Vec<R>)'$l: for $t in 0..$(count) { $(loop l: 40)
        let mut $w = $[$v.clone() ~ vec![0.0; $v.len()]];
        for $i in 0..$v.len() { $(let i: usize)
            $w[$i] $[= ~ +=] ($v[$i] * $(R) + $v[($i + 1) % $v.len()]).sin();
        }
        $(ref w: [R])
        $(block)
        $[$v = $w ~ std::mem::swap(&mut $v, &mut $w) ~ $v.copy_from_slice(&$w)];
    }",
    "let (mut $u, mut $v) = ($(Vec<R>), $(Vec<R>));
    '$l: for $t in 0..$(count) { $(loop l: 40)
        for $i in 0..$u.len().min($v.len()) {
            $v[$i] $[= ~ *= ~ +=] $u[$i] * $(unit R);
        }
        $[std::mem::swap(&mut $u, &mut $v) ~ ($u, $v) = ($v, $u)];
    } $(mut u: Vec<R>)$(mut v: Vec<R>)",
];

const REFERENCES: &[&str] = &[
    "$(share a: Seq<R>)$(share b: Seq<R>){
        let $r = if $(bool) { &$a[..] } else { &$b[..] }; $(ref r: [R])
        $(block)
    }",
    "$(lend a: T){
        let $r = &mut $a; $(ref_mut r: T)
        $(block)
    }",
    "$(lend a: R)$(lend b: R){
        let $r = if $(bool) { &mut $a } else { &mut $b }; $(ref_mut r: R)
        *$r = *$r * $(R);
        $(block)
    }",
    "$(lend a: Seq<R>)$(lend b: Seq<R>){
        let $r = if $(bool) { &mut $a[..] } else { &mut $b[..] }; $(ref_mut r: [R])
        $(block)
    }",
    "$(lend v: Seq<R>)if $v.len() > 1 {
        let $k = $v.len() / 2;
        let ($a, $b) = $v.split_at_mut($k); $(ref_mut a: [R])$(ref_mut b: [R])
        $(block)
    }",
    "$(share a: Seq<R>)$(share b: Seq<R>){
        let (mut $p, mut $q) = (&$a[..], &$b[..]); $(ref p: [R])$(ref q: [R])
        '$l: for $i in 0..$(count) { $(loop l: 6)
            $(block)
            ($p, $q) = ($q, &$p[$p.len() / 2..]);
        }
    }",
    "$(share a: Seq<R>)$(share b: Seq<R>){
        let $all = $[ ~ vec!][&$a[..], &$b[..], &$a[$a.len() / 2..]];
        let $r = $all[$(usize) % 3]; $(ref r: [R])
        $(block)
    }",
    "$(share a: Seq<R>)$(share b: Seq<R>){
        let $r = either_R($(bool), &$a[..], &$b[..]); $(ref r: [R])
        $(block)
    }",
    "$(lend a: Seq<R>){
        let $r = second_half_R(&mut $a[..]); $(ref_mut r: [R])
        $(block)
    }",
    "$(lend o: Option<R>)if let Some($r) = &mut $o { $(ref_mut r: R)
        $(block)
    }",
];

const CONTROL: &[&str] = &[
    "'$l: for $i in $[0..$(count) ~ $(count)..$(count) ~ (0..$(count)).rev() ~ (1..=$(count)).step_by(2)] {
        $(loop l: 6)$(let i: usize)
        $(block)
    }",
    "if $(bool) {
        $(block)
    } $[ ~ else {
        $(block)
    }]",
    "match $(usize) % 3 {
        0 => {
            $(block)
        } 1 if $(bool) => {} _ => {
            $(block)
        }
    }",
    "if let Some($a) = $(Option<R>) { $(let a: R)
        $(block)
    }",
    "let mut $k = 0_usize;
    '$l: while $k < 5 && $[true ~ $(bool)] { $k += 1; $(loop l: 4)$(let k: usize)
        $(block)
    }",
    "let mut $k = 0_usize;
    '$l: loop { $k += 1; if $k > $(count) { break; } $(loop l: 6)$(let k: usize)
        $(block)
    }",
    "let (mut $k, mut $a) = (0_usize, $(R)); $(mut a: R)
    let $b = loop { $k += 1; $a = ($a * $(R)).cos(); if $k > 3 || $(bool) { break $(R); } }; $(let b: R)",
    "$(lend a: R)$(&[R]).iter().for_each(|$e| { $(loop l: 8)$(ref e: R) $a = ($a * $e + $(R)).sin(); });",
    "let $a = { let $f = |$p: R| { $(let p: R)$p * $(R) }; $f($(R)) + $f($(R)) }; $(let a: R)",
    "let $b = '$l: { if $(bool) { break '$l $(R); } $(R) }; $(let b: R)",
    "$(share v: Seq<T>)'$l: for ($i, $e) in $v.iter().enumerate()$[ ~ .rev() ~ .skip(1)] {
        $(loop l: 8)$(let i: usize)$(ref e: T)
        $(block)
    }",
    "$(lend v: Seq<T>)'$l: for $e in $v.iter_mut() { $(loop l: 8)$(ref_mut e: T)
        $(block)
        *$e = $(T);
    }",
    "$(lend v: Seq<R>)'$l: for $w in $v.chunks_mut($[2 ~ 5]) { $(loop l: 4)$(ref_mut w: [R])
        $(block)
    }",
    "$(write v: Seq<R>)'$l: for $i in $[0..$v.len() ~ (0..$v.len()).rev()] { $(loop l: 8)$(let i: usize)
        let $a = $v[$i]; $(let a: R)
        $(block)
        $v[$i] $[= ~ += ~ *=] ($a * $(R)).sin();
    }",
];

const EXITS: &[&str] =
    &["if $(bool) { $(leave); }", "if $(bool) { $(leave); }", "if $(bool) && $(bool) { $(return); }"];

/// Flat loops over consecutive floats, whose checks are hoisted and whose sweeps are vectorised.
const SWEEPS: &[&str] = &[
    "$(write y: Seq<R>)$(share x: Seq<R>)let $c = $(unit R);
    for $i in 0..$y.len().min($x.len()) {
        $y[$i] $[+= ~ -= ~ = ~ *=] $c * $[$x[$i] ~ $x[$i] * $y[$i] ~ $x[0] ~ $x[$i] + $i as R ~ $x[$i].`traced_`max($c)];
    }",
    // The runs overlap by a distance that is known only at run time.
    "$(write y: Seq<R>)let ($p, $q, $c) = ($(usize) % 6, $(usize) % 6, $(unit R));
    for $i in $[0..$y.len().saturating_sub($p.max($q)) ~ (0..$y.len().saturating_sub(5)).rev()] {
        $y[$p + $i] $[+= ~ = ~ *=] $c * $y[$i + $q]$[ ~ + $y[$i] * 0.25 ~ - $y[0] * 0.5];
    }",
    "$(write y: Seq<R>)$(share x: Seq<R>)for $i in 1..$y.len().min($x.len()).saturating_sub(1) {
        $y[$i] = 0.25 * ($x[$i - 1] + $x[$i + 1]) $[+ 0.5 * ~ - 0.25 * $x[$i] *] $y[$i];
    }",
    "$(lend y: Seq<R>)let $c = $(R);
    for ($a, $b) in $y.iter_mut().zip($(&[R])$[ ~ .iter().rev() ~ .iter().skip(1)]) {
        *$a = $[*$a * $b + $c ~ $c / (1.0 + $b * $b) ~ if `branch`(*$a < *$b) { $c * $b } else { *$a } ~ *$b];
    }",
    "$(write y: Seq<R>)$(write z: Seq<R>)for $i in 0..$y.len().min($z.len()) {
        let $a = $y[$i];
        $y[$i] = $[$z[$i] ~ $z[$i] * $a ~ 0.5];
        $z[$i] $[= ~ +=] $a * $y[$i] * 0.5;
    }",
    "$(share x: Seq<R>)$(share y: Seq<R>)let (mut $s, $k) = ($(R), $(usize) % 3);
    for $i in $k..$x.len().min($y.len()) {
        $s += $x[$i] * $y[$i - $k] * 0.25;
    } $(mut s: R)",
    "$(share a: Seq<R>)$(share x: Seq<R>)let $n = 1 + $(usize) % $a.len().min($x.len());
    let mut $y = vec![$(R); $a.len() / $n];
    for $r in 0..$a.len() / $n { $(loop l: 8)
        for $j in 0..$n {
            $y[$r] += $a[$[$r * $n + $j ~ $j * ($a.len() / $n) + $r]] * $x[$[$j ~ $n - 1 - $j]] * 0.5;
        }
    } $(mut y: Vec<R>)",
    // Checks that would fail belong to a loop that never runs.
    "$(write y: Seq<R>)let $n = $(count);
    for $i in 0..$n {
        if $i + 2 < $y.len() { $y[$i + 2] -= $y[$i] * 0.5; }
    }
    for $i in $n..$n.min($y.len()) + $[0 ~ ($n < $y.len()) as usize] {
        $y[$i] *= $y[$n];
    }",
    "let mut $v = [$(R); 4]; $(share x: Seq<R>)
    for $t in 0..$x.len() { $(loop l: 32)
        for $i in 0..$[3 ~ 4] {
            $v[$i] = ($v[$i] * $x[$t] + $v[($i + 1) % 4]).sin();
        }
    } $(mut v: [R; 4])",
];

/// Loops that only add to a total, long or large enough to be reversed in batches.
const SUMS: &[&str] = &[
    "let mut $s = $(R); $(isolate)
    '$l: for $i in 0_usize..$[600 ~ 1100 ~ 1024 + $(usize) % 7] { $(loop l: 1000)$(let i: usize)
        $(block)
        $s $[+= ~ -=] $(R) * $(R) * 0.001;
    }
    let mut $a = $[$s ~ ($s * $s + 1.0).ln() ~ $s.sin() * $s]; $(mut a: R)",
    "let mut $s = 0.0_R; $(isolate)
    '$l: for $i in 0_usize..$[5 + $(count) ~ 12] { $(loop l: 12)$(let i: usize)
        let mut $v = vec![$(R); $[150 ~ 300]];
        for $j in 1..$v.len() { $(loop m: 300)$(let j: usize)
            $v[$j] = ($v[$j - 1] * 0.5 + $(R)).sin();
        }
        let $e = $v[$v.len() - 1]; $v.truncate(20); $(mut v: Vec<R>)$(let e: R)
        $(block)
        $s += $e * $(R);
    }
    let mut $a = ($s * 0.1).tanh(); $(mut a: R)",
    "let mut $a = ((0..2500_usize).map(|$i| $(loop l: 2500)$(let i: usize)$(R).sin() * $(R)).sum::<R>() * 0.001).atan();
    $(mut a: R)",
    "let (mut $s, mut $k) = (0.0_R, 0_usize); $(isolate)
    '$l: while $k < 900 { $k += 1; $(loop l: 900)$(let k: usize)
        let $e = $(R); $(let e: R)
        if $(bool) { $s += $e.sin() * $(R) * 0.002; }
        $(block)
    }
    let mut $a = $s.exp().`traced_`min(3.0); $(mut a: R)",
];

/// How often each table is drawn from.
const TABLES: &[(usize, &[&str])] = &[
    (8, ASSIGNMENTS),
    (3, BUFFERS),
    (2, REFERENCES),
    (6, CONTROL),
    (2, EXITS),
    (4, SWEEPS),
    (1, SUMS),
    (2, LANES),
    (3, TRAFFIC),
];

impl Generator {
    /// Statements, and then some that keep their variables from being dead.
    pub(super) fn block(&mut self) -> String {
        let outer = self.scope.variables.len();
        let count = self.rng.usize(1..4);
        let statements = self.statements(count);
        let declared = self.scope.variables.split_off(outer);
        let width = self.width();
        let mut digests = String::new();
        if let Some(total) = self.place(width, Access::Write, true).filter(|_| !declared.is_empty()) {
            digests += &total.indices;
            for variable in &declared {
                digests += &self.digest(&variable.whole(), &variable.ty, &total.text, width);
            }
        }
        self.scope.variables.extend(declared);
        format!("\n{statements}{digests}")
    }

    pub(super) fn statements(&mut self, count: usize) -> String {
        let mut text = String::new();
        for _ in 0..count {
            let Some(fuel) = self.fuel.checked_sub(1) else { break };
            self.fuel = fuel;
            self.scope.depth = self.rng.usize(1..3);
            text.extend((0..10).find_map(|_| self.statement()));
            text.push('\n');
        }
        text
    }

    fn statement(&mut self) -> Option<String> {
        if self.chance(0.2) && !self.functions.is_empty() {
            let function = self.pick(&self.functions.clone());
            return self.call(&function, None);
        }
        let tables: Vec<_> = TABLES.iter().flat_map(|&(weight, table)| vec![table; weight]).collect();
        let table = self.pick(&tables);
        let (rule, width) = (self.rule(table), self.width());
        self.fill(rule, width)
    }
}
