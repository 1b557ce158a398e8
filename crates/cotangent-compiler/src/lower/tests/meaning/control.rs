use super::agree;

programs! {
    labelled_exits {
        fn objective(x: &[f64]) -> f64 {
            let mut total = 0.0;
            'rows: for i in 0..x.len() {
                for j in 0..x.len() {
                    if x[j] < 0.0 { continue; }
                    if j > i { continue 'rows; }
                    if total > 20.0 { break 'rows; }
                    if x[i] == 0.0 { return -total; }
                    total += x[i] * x[j];
                }
                total += 0.5;
            }
            let found = 'search: {
                for v in x { if *v > 2.0 { break 'search *v; } }
                -1.0
            };
            total * found
        }
    }

    loops_with_values {
        fn objective(x: &[f64]) -> f64 {
            let (mut n, mut y) = (0, x[0].abs() + 0.1);
            while y < 50.0 && n < 5 { y *= 3.0; n += 1; if n == 2 { continue; } y -= 0.25; }
            let steps = loop { y /= 2.0; n += 1; if y < 0.01 { break n; } };
            let late;
            if steps % 2 == 0 { late = y; } else { late = -y; }
            late + steps as f64
        }
    }

    many_exits_in_one_block {
        fn objective(x: &[f64]) -> f64 {
            let mut t = x[0];
            if t > 9.0 { return 1.0; } let a = [t, 2.0]; if t > 8.9 { return 2.0; } let r = &mut t;
            if *r > 8.8 { return 3.0; } if *r > 8.7 { return 4.0; } if *r > 8.6 { return 5.0; } *r += 0.5;
            if *r > 8.5 { return 6.0; } if *r > 8.4 { return 7.0; } if *r > 3.4 { return 8.0; } let mut b = vec![*r];
            if *r > 8.2 { return 9.0; } if *r > 8.1 { return 1.5; } if *r > 8.0 { return 2.5; } let s = &a[..];
            if *r > 7.9 { return 3.5; } if *r > 7.8 { return 4.5; } if *r > 7.7 { return 5.5; } b.push(s[1]);
            if *r > 7.6 { return 6.5; } if *r > 7.5 { return 7.5; } if *r > 2.4 { return 8.5; } *r *= 3.0;
            if *r > 7.3 { return 9.5; }
            t + s[0] * b[0] + b[1]
        }
    }

    matches_and_guards {
        const PIVOT: usize = 1;
        fn objective(x: &[f64]) -> f64 {
            let mut v = [x[0], x[1], x[2]];
            for (i, slot) in v.iter_mut().enumerate() {
                *slot *= match i { PIVOT => x[0], 5..=7 | 9 => 0.0, other => (other + 2) as f64 };
            }
            let [ref mut head, mut copy, _] = v;
            copy *= 2.0;
            *head += copy;
            let mut tries = 0.0;
            let picked = match v {
                [0.0..1.0, ..] | [.., 0.0] => 0.0,
                [t, _, _] | [_, t, _] if { tries += 1.0; t < 0.0 } => t * t,
                [first, ..] => first,
            };
            picked + tries + match x { [] => 0.0, [a] => *a, [a, rest @ .., b] => a * b + rest[0] * rest.len() as f64 }
        }
    }

    question_marks_and_let_chains {
        fn ratio(v: &[f64]) -> Option<f64> {
            let [top, bottom, ..] = v else { return None };
            let root = |t: f64| Some((t > 0.0).then_some(t)?.sqrt());
            Some(root(*top).unwrap_or(*top) - root(*bottom)?)
        }
        fn checked(t: f64) -> Result<f64, u8> { if t > 3.0 { Err(3) } else { Ok(t) } }
        fn all(x: &[f64]) -> Result<f64, u8> { let mut s = 0.0; for &t in x { s += checked(t)?; } Ok(s) }
        fn objective(x: &[f64]) -> f64 {
            let mut passed = match all(x) { Ok(s) => s, Err(code) => code.into() };
            for i in 0..x.len() {
                if let Some(r) = ratio(&x[i..]) && r < 0.0 { passed *= r; } else { passed += 1.0; }
            }
            passed
        }
    }

    order_of_evaluation {
        fn objective(x: &[f64]) -> f64 {
            let (mut v, mut i, mut t) = (x.to_vec(), 0, x[0]);
            v[{ i += 1; i }] = { i += 1; i as f64 };
            v[{ i -= 1; i }] += { i -= 1; t };
            v[{ i += 1; i }] *= &{ i += 1; i as f64 };
            t = t + { t = 10.0; t } * t;
            t += { t = 1.0; 2.0 };
            let either = { t += 1.0; t > 0.0 } || { t += 10.0; true };
            let both = { t += 1.0; !either } & { t *= 2.0; true };
            (t, v[0]) = (v[0], t);
            v.iter().fold(t + both as u8 as f64, |a, b| 3.0 * a + b)
        }
    }

    a_function_that_never_returns {
        fn fail(count: usize) -> ! { panic!("only {count}") }
        fn objective(x: &[f64]) -> f64 {
            let (a, b): (f64, f64) = if x.len() > 3 { (x[0], x[3]) } else { fail(x.len()) };
            a * b
        }
    }

    assertions_and_recursion {
        fn halve(x: &[f64]) -> f64 {
            match x.len() {
                0 => unreachable!("no {}", 1),
                1 => x[0],
                n => { let (a, b) = x.split_at(n / 2); 2.0 * halve(a) - halve(b) }
            }
        }
        fn objective(x: &[f64]) -> f64 {
            let mut stack = x.to_vec();
            assert!(stack.pop().is_some_and(|top| top > 0.0), "bad {x:?}");
            assert!(stack.len() < 9, "{}", stack.remove(0));
            debug_assert_ne!(stack.len(), 4);
            halve(&stack) + stack.last().expect("not empty")
        }
    }
}
