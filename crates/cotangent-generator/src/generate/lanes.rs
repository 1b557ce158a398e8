//! Loops of more than a group of iterations, each with enough cheap work of its own to be run in lanes.

pub(super) const LANES: &[&str] = &[
    // A sum, or some other use of the last iteration.
    "let mut $s = $(R); $(share x: Seq<R>)$(isolate)
    '$l: for $i in 0_usize..$[17 ~ 35 ~ 14 + $(usize) % 21] { $(loop l: 35)$(let i: usize)
        let ($t, mut $p) = ($(unit R), $(R)); $(let t: R)
        for $k in 0..$[1 + $(usize) % 3 ~ $x.len() % 2 + 1] { for $e in $x.iter() {
            $p = $[$p * $t * 0.5 + $e * 0.25 ~ ($p - $e * $t) / (2.0 + $t * $t) ~ ($p * $p + $e * $e + 0.1).sqrt() * 0.5 - $t];
            $[ ~ $p = $p.`traced_`max($t * $e) * 0.9; ~ if `branch`($p > 0.3) { $p = ($p - 0.3).sqrt() * 0.5 + $t * $e; }]
        } } $(let p: R)
        $[ ~ $(block)]
        $[$s += $p * 0.1; ~ $s = 0.5 * $s + $p; ~ $s = $s.`traced_`min($p); ~ if `branch`($p < $t) { $s -= $p * $t * 0.1; }]
    } $(mut s: R)",
    // A buffer for each iteration, which any statement may then use.
    "let mut $s = 0.0_R; $(share x: Seq<R>)$(share y: Seq<R>)$(isolate)
    '$l: for $i in 0_usize..$[18 ~ 33] { $(loop l: 33)$(let i: usize)
        let mut $v = vec![$(R); $x.len().min(6)];
        for $j in 0..$v.len() {
            $v[$j] $[= ~ += ~ *=] $y[$[($i + $j) % $y.len() ~ $i % $y.len() ~ 0]] - $x[$j] * ($i as R * 0.03);
        }
        let mut $q = 0.0_R;
        for $r in 0..$v.len() {
            let mut $p = 0.0_R;
            for $j in 0..$r + 1 { $p += $x[$r - $j] * $v[$j] * 0.3; }
            $q += $p * $p;
            $[ ~ $v[$r] = 0.5 * $p; ~ $v[$i % ($r + 1)] *= 0.5; ~ if `branch`($p < 0.0) { $v[0] -= 0.2 * $p; }]
        } $(mut v: Vec<R>)$(let q: R)
        $[ ~ $(block)]
        $s += $[$q ~ $q * $v[$i % $v.len()] ~ $q * $(R)] * 0.02;
    } $(mut s: R)",
    // A map, whose stores may meet the loads of other iterations.
    "$(share x: Seq<R>)let mut $y: Vec<R> = (0..$[20 ~ 32 ~ 37]).map(|$j| $x[$j % $x.len()] * (0.2 + 0.01 * $j as R)).collect();
    '$l: for $i in 0..$y.len() { $(loop l: 37)$(let i: usize)
        let ($t, mut $p) = ($[$y[$i] ~ $(unit R) ~ $y[$i / 2]] * 0.5, 0.0_R);
        for $e in $x.iter()$[ ~ .rev()] { $p = ($p * $t + $e) / (1.5 + $t * $t); }
        $y[$[$i ~ $i ~ $i % 3 ~ $i / 2]] $[= ~ += ~ *=] $p * 0.5;
    } $(mut y: Vec<R>)",
];
