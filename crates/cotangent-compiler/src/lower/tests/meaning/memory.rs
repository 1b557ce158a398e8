use super::agree;

programs! {
    arrays_are_copied_and_references_are_not {
        use std::mem;
        fn area(mut sides: [f64; 2]) -> f64 { sides[0] *= 2.0; sides[0] * sides[1] }
        fn objective(x: &[f64]) -> f64 {
            let mut grid = [[x[0], x[1]], [x[2], x[0]]];
            let mut row = grid[0];
            row[0] *= x[2];
            let chosen = if x[0] > x[1] { &mut grid[1] } else { &mut row };
            chosen[x.len() % 2] *= x[1];
            mem::swap(&mut row, &mut grid[0]);
            let old = mem::replace(&mut row[1], x[2]);
            let mut total = area(row) + row[0] * old + grid[0][0] + grid[1][0] * grid[1][1];
            for v in row { row[1] = 9.0; total += v; }
            total
        }
    }

    an_owned_array_is_an_array {
        fn objective(x: &[f64]) -> f64 {
            let first = [x[0], x[1]].to_owned();
            let mut second = first;
            second[0] = 9.0;
            first[0] + second[1] + x.to_vec().to_owned()[0]
        }
    }

    a_reference_is_replaced_once_closures_are_done_with_it {
        struct Cursor<'a> { rest: &'a [f64], total: f64 }
        impl Cursor<'_> {
            fn skip(&mut self) { self.rest = &self.rest[1..]; }
            fn step(&mut self) {
                self.total += (0..2).map(|i| self.rest[i]).sum::<f64>();
                self.skip();
            }
        }
        fn objective(x: &[f64]) -> f64 {
            let mut cursor = Cursor { rest: x, total: 0.0 };
            (0..2).for_each(|_| cursor.step());
            let mut other = Cursor { rest: x, total: 0.0 };
            let mut pop = || { other.rest = &other.rest[1..]; other.rest[0] };
            cursor.total + pop() * pop() + other.total
        }
    }

    large_arrays {
        #[derive(Clone, Copy)]
        struct Table { rows: [[f64; 6]; 5], marks: [u8; 20], scale: f32 }
        fn spoil(mut table: Table, i: usize) -> Table { table.rows[i][i] = 7.0; table.marks[i] += 1; table }
        fn fill(table: &mut Table, x: &[f64]) { for (i, v) in x.iter().enumerate() { table.rows[i % 5][i % 6] += v; } }
        fn total(table: &Table) -> f64 { table.rows.iter().flatten().sum::<f64>() * table.scale as f64 + table.marks[1] as f64 }
        fn objective(x: &[f64]) -> f64 {
            let mut a = Table { rows: [[0.5; 6]; 5], marks: std::array::from_fn(|i| i as u8), scale: 0.1 };
            let before = a;
            fill(&mut a, x);
            let mut all = vec![a, spoil(a, 1)];
            all[0].scale = 2.0;
            std::mem::swap(&mut all[1], &mut a);
            let kept = if x.len() > 3 { Some(a) } else { None };
            total(&a) + 2.0 * total(&before) + all.iter().map(total).sum::<f64>() + kept.map_or(1.0, |t| total(&t))
        }
    }

    a_slice_outlives_the_reference_that_it_came_from {
        fn objective(x: &[f64]) -> f64 {
            let (a, b) = ([x[0], 1.0], [x[1], 2.0]);
            let mut r = &a;
            let first = &r[..];
            r = &b;
            let mut last: &[f64] = &a;
            let rows = [[1.0, 2.0], [3.0, x[0]]];
            let mut total = 0.0;
            for (i, v) in x.iter().enumerate() { total += last[1] * v; last = &rows[i % 2]; }
            first[0] + 3.0 * r[0] + total
        }
    }

    vectors {
        fn grow(v: &mut Vec<f64>, t: f64) -> usize { v.push(t); v.push(v.len() as f64); v.len() }
        fn objective(x: &[f64]) -> f64 {
            let mut v = Vec::new();
            for &t in x { if grow(&mut v, t) > 9 { v.truncate(5); } }
            let mut w = v.clone();
            w.insert(1, 8.0);
            w.swap(0, 2);
            w.reverse();
            w.resize(w.len() + 2, 0.5);
            let gone = w.remove(1);
            v[..2].copy_from_slice(&w[1..=2]);
            let (left, right) = w.split_at_mut(2);
            left.fill(right[0]);
            v.extend_from_slice(&std::mem::take(&mut w));
            let mut total = gone + w.len() as f64;
            while let Some(top) = v.pop() { total = 0.5 * total + top; }
            total
        }
    }

    rearranging {
        fn objective(x: &[f64]) -> f64 {
            let (pairs, odd) = x.as_chunks::<2>();
            let mut v = [pairs.concat(), odd.to_owned(), Vec::from([[1.0, 2.0], [x[0], 3.0]].as_flattened())].concat();
            v.rotate_left(2);
            v.retain(|t| *t != 2.0);
            v.copy_within(1..3, 2);
            v.rotate_right(1);
            let mut more = vec![v.swap_remove(0), 7.0];
            v.append(&mut more);
            let head: [f64; 3] = v[..3].try_into().unwrap();
            let ([a, b], rest) = v.split_first_chunk::<2>().unwrap();
            rest.iter().fold(head[2] + a - b + more.len() as f64, |total, t| 0.5 * total + t)
        }
    }

    sorting_is_stable {
        fn objective(x: &[f64]) -> f64 {
            let (mut v, mut order): (Vec<f64>, Vec<usize>) = (x.to_vec(), (0..x.len()).collect());
            v.sort_by(|a, b| b.abs().floor().total_cmp(&a.abs().floor()));
            order.sort_by_key(|&i| (x[i] / 2.0) as i32);
            let mut few = [order[0], 1, 0];
            few.sort();
            v.iter().zip(order).fold(few[1] as f64, |total, (t, i)| 0.5 * total + t * i as f64)
        }
    }

    nested_vectors {
        fn objective(x: &[f64]) -> f64 {
            let n = x.len();
            let mut m = vec![vec![1.0; n]; 3];
            for i in 0..3 { for j in i..n { m[i][j] += x[j] * i as f64; } }
            let mut copy = m.clone();
            copy.swap(0, 2);
            copy[0].push(5.0);
            copy[1][0] = 4.0;
            let mut lists = vec![Vec::new(); 2];
            for (i, v) in x.iter().enumerate() { lists[(*v > 0.0) as usize].push((i, *v as f32)); }
            let listed: f32 = lists[1].iter().map(|&(i, v)| i as f32 * v).sum();
            m.iter().chain(&copy).flatten().fold(listed as f64, |a, b| 0.75 * a + b)
        }
    }

    references_that_escape {
        struct Pair { a: f64, b: [f64; 2] }
        fn larger<'a>(a: &'a mut f64, b: &'a mut f64) -> &'a mut f64 { if *a > *b { a } else { b } }
        fn keep<'a>(all: &mut Vec<&'a mut f64>, one: &'a mut f64) { all.push(one); }
        fn tail(pair: &Pair) -> &[f64] { &pair.b }
        fn objective(x: &[f64]) -> f64 {
            let (mut p, mut c) = (Pair { a: x[0], b: [x[1], 1.0] }, 0.5);
            *larger(&mut p.a, &mut p.b[0]) *= 3.0;
            let mut all = Vec::new();
            keep(&mut all, &mut c);
            keep(&mut all, &mut p.b[1]);
            for r in all { *r += x[2]; }
            p.a + 2.0 * tail(&p)[0] + 4.0 * tail(&p)[1] + 8.0 * c
        }
    }

    constants {
        const N: usize = 2;
        const ROWS: [&[f64]; N + 1] = [&[], &[0.5], &[1.0 / 3.0, -2.0]];
        static WIDE: [(f64, u8); 9] = [(0.25, 2); 9];
        const SMALL: [f64; N] = [std::f64::consts::PI, 2.0];
        fn objective(x: &[f64]) -> f64 {
            let mut total = 0.0;
            for (i, v) in x.iter().enumerate() {
                if *v > 0.0 { total += ROWS[i % 3].iter().sum::<f64>() * SMALL[0]; }
                let mut own = SMALL;
                own[i % N] = *v;
                total += own[0] - own[1] + WIDE[i].0 * b"abcdefg"[i] as f64;
            }
            total + SMALL[1]
        }
    }
}
