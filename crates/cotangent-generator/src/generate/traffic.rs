//! Loops and buffers that the passes rearrange, each beside the near misses that they must leave alone.

pub(super) const TRAFFIC: &[&str] = &[
    // Neighbouring loops, where the second may read or write what the first has yet to reach.
    "$(share x: Seq<R>)let ($n, $c, mut $s) = ($x.len() + $[0 ~ 9], $(unit R), 0.0_R);
    let (mut $u, mut $v) = (vec![$(R); $n], vec![0.25_R; $n]);
    for $i in 0..$n { $u[$i] $[= ~ = ~ +=] $x[$i % $x.len()] * $c + $v[$[$i ~ $i ~ $n - 1 - $i]]; $[ ~ ~ $s += $u[$i];] }
    for $i in 0..$n { $v[$i] $[= ~ *= ~ -=] $u[$[$i ~ $i ~ $i ~ ($i + 1) % $n ~ 0]] * $[$c ~ $u[$i] ~ $s] * 0.1; $[ ~ $u[$i] *= $c;] }
    for $i in 0..$n { $s += $v[$i] * $[$u[$i] ~ $c] * 0.1; } $(mut u: Vec<R>)$(mut s: R)",
    // A loop that both carries a value and fills an array.
    "$(share x: Seq<R>)let $y: Vec<R> = (0..$x.len() + 6).map(|$j| $x[$j % $x.len()] * 0.5).collect();
    let $y = &$y[1..];
    let (mut $u, $c, mut $s) = (vec![0.5_R; $y.len()], $(unit R), 0.0_R);
    for $i in 0..$y.len() { let $e = $y[$i]; $u[$i] = (($e * $c + 0.5) * $e - $[$c ~ $c ~ $s ~ $u[$i]]) * 0.3; $s = $s * 0.5 + $[$e ~ $e ~ $u[$i / 2]] * $c; }
    $(mut u: Vec<R>)$(mut s: R)",
    // A copy whose source may be dead, and a copy that may never be written.
    "$(share x: Seq<R>)let mut $u: Vec<R> = $x.iter().map(|$e| $e.sin()).collect();
    let mut $v = $u.clone();
    $[$v[0] *= $(unit R); ~ $u[0] *= $(unit R); ~ for $i in 1..$v.len() { $v[$i] *= $v[$i - 1]; } ~ ]
    let $s = $v[$(usize) % $v.len()] * $[$v[0] ~ $u[0]]; $(let s: R)$[ ~ $(mut v: Vec<R>) ~ $(mut u: Vec<R>)]",
    // A buffer that each iteration may overwrite before it reads it.
    "$(share x: Seq<R>)let $n = $x.len().min(8) + 5;
    let (mut $w, mut $s) = (vec![$(R); $n], 0.0_R);
    for $i in 0_usize..$[3 ~ 7 ~ 19] { $(loop l: 19)$(let i: usize)
        $[ ~ ~ ~ ~ ~ $s += $w[0] * 0.1;]
        for $j in 0..$n$[ ~ ~ ~ ~ ~ - $i % 2] { $w[$j] $[= ~ = ~ = ~ = ~ *=] ($x[$j % $x.len()] - $i as R * 0.05) * 0.3; }
        let mut $q = 0.0_R;
        for $r in 0..$n { for $j in 0..$r + 1 { $q += $w[$r] * $w[$j] * 0.2; } $[ ~ $w[$r] *= 0.5;] }
        $s += $q * 0.02;
    } $(mut s: R)$[ ~ ~ ~ $(mut w: Vec<R>)]",
    // A stencil, between two buffers or in place.
    "$(share x: Seq<R>)let mut $u: Vec<R> = (0..$[9 ~ 14 ~ 8 + $(usize) % 9]).map(|$j| $x[$j % $x.len()].sin()).collect();
    let (mut $v, $c) = ($u.clone(), $(unit R));
    for $t in 0..$(count) { $(loop l: 60)
        for $i in 1..$u.len() - 2 { $[$v ~ $v ~ $u][$i] = 0.3 * ($u[$i - 1] * $u[$i] + $c * $u[$i + $[1 ~ 2]]) + 0.2 * $u[$i]; }
        std::mem::swap(&mut $u, &mut $v);
    } $(mut u: Vec<R>)",
    // Functions that are each other's slopes.
    "let $t = $(unit R);
    let $a = $[$t.sin() * $(R) + $t.cos() ~ $t.cos() * $t.sin() ~ $t.cosh() - $(R) * $t.sinh() ~ $t.exp_m1() * $t.exp()]; $(let a: R)",
    // A search for the nearest of some rows.
    "$(share x: Seq<R>)let ($d, mut $s) = (1 + $(usize) % 3, 0.0_R);
    let $p: Vec<R> = (0..$d * 19).map(|$j| ($j as R * 1.7).sin()).collect();
    for $i in 0..$p.len() / $d { $(loop l: 60)
        let ($r, mut $b, mut $m) = (&$p[$i * $d..][..$d], 0_usize, 1e9_R);
        for $k in 0..$x.len() / $d {
            let mut $q = 0.0_R;
            for $j in 0..$d { let $g = $x[$k * $d + $j] - $r[$j]; $q += $g * $g; }
            if `branch`($q < $m) { ($b, $m) = ($k, $q); }
        }
        $s += $x[$b * $d] * $r[0] * 0.1;
    } $(mut s: R)",
];
