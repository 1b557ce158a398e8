use serde_json::json;

use crate::Tool;

#[test]
fn a_conversation() {
    let mut tool = Tool::start();
    assert_eq!(tool.send(r#"{"id": 0, "kind": "start", "eval": "hello"}"#), json!({ "id": 0, "tool": "cotangent" }));
    assert_eq!(tool.send(r#"{"id": 1, "kind": "define", "module": "hello"}"#), json!({ "id": 1, "success": true }));
    assert_eq!(tool.output("hello", "square", &json!(3)), 9.0);
    assert_eq!(tool.send(r#"{"id": 2, "kind": "analysis", "of": 7, "valid": true}"#), json!({ "id": 2 }));
    assert_eq!(tool.send("\r\n{\"id\": 3, \"kind\": \"end\"}\r"), json!({ "id": 3 }));
}

#[test]
fn every_call_is_reported() {
    let mut tool = Tool::start();
    let answer = tool.evaluate("lse", "gradient", &json!({ "x": [0, 0], "min_runs": 3 }));
    assert_eq!(answer["output"], json!([0.5, 0.5]));
    let names: Vec<_> = answer["timings"].as_array().unwrap().iter().map(|timing| &timing["name"]).collect();
    assert_eq!(names, ["evaluate"; 3]);

    let answer = tool.evaluate("lse", "primal", &json!({ "x": [0], "min_seconds": 0.001 }));
    let timings = answer["timings"].as_array().unwrap();
    assert!(timings.iter().map(|timing| timing["nanoseconds"].as_u64().unwrap()).sum::<u64>() >= 1_000_000);
}

#[test]
fn a_bad_message_gets_its_cause() {
    let mut tool = Tool::start();
    for (line, cause) in [
        (&b"{\"id\": 1, "[..], "not JSON"),
        (b"{\"id\": 1, \"kind\": \"\xff\"}", "UTF-8"),
        (&[b'['; 100_000], "recursion limit"),
        (b"3", "an object with a `kind`"),
        (br#"{"id": 1}"#, "missing field `kind`"),
        (br#"{"id": 1, "kind": "define", "module": "nothing"}"#, "unknown module `nothing`"),
        (br#"{"id": 1, "kind": "evaluate", "module": "lse", "input": 1}"#, "missing field `function`"),
    ] {
        let answer = tool.send(line);
        assert_eq!(answer["success"], false);
        assert!(answer["error"].as_str().unwrap().contains(cause), "{answer}");
    }
    assert_eq!(tool.output("hello", "double", &json!(3)), 6.0);
}

#[test]
fn a_bad_input_gets_its_cause() {
    let mut tool = Tool::start();
    let mixture = json!({
        "d": 2, "k": 1, "n": 2, "m": 0, "gamma": 1,
        "x": [[0, 0], [1]], "alpha": [0], "mu": [[0, 0]], "q": [[0, 0]], "l": [[0]],
    });
    let network = json!({ "main_params": [], "extra_params": [], "state": [[0]], "sequence": [[0], [1]] });
    let scene = json!({ "n": 1, "m": 0, "p": 1, "cam": vec![1; 11], "x": [0, 0, 0], "w": 1, "feat": [0, 0] });
    let hand = |path: &str, wrong| {
        let mut input = crate::evals::hand();
        *input.pointer_mut(path).unwrap() = wrong;
        input
    };
    for (module, function, input, cause) in [
        ("hello", "cube", json!(1), "unknown function `cube`; this module has square, double"),
        ("hello", "square", json!(1e200), "infinity or a NaN"),
        ("lse", "primal", json!({}), "input: missing field `x`"),
        ("lse", "primal", json!({ "x": [1, "2"] }), "input.x[1]: invalid type"),
        ("lse", "primal", json!({ "x": [] }), "the length of x is 0"),
        ("lse", "primal", json!({ "x": [1], "min_seconds": -1 }), "min_seconds is -1"),
        ("lse", "primal", json!({ "x": [1], "min_runs": u64::MAX }), "min_runs is"),
        ("llsq", "primal", json!({ "x": [1], "n": 1 }), "n is 1, but must be from 2"),
        ("ode", "gradient", json!({ "x": [1, 2], "s": u64::MAX }), "s times the length of x is"),
        ("det", "primal", json!({ "A": [1, 2, 3], "ell": 2 }), "A has length 3, but must have length 4"),
        ("det", "primal", json!({ "A": vec![0; 400], "ell": 20 }), "ell is 20"),
        ("gmm", "jacobian", mixture, "x[1] has length 1, but must have length 2"),
        ("ba", "jacobian", scene, "m is 0, but must be from 1"),
        ("ba", "objective", json!({ "cam": [1, 2] }), "input.cam: invalid length 2"),
        ("ht", "jacobian", hand("/data/model/parents/3", json!(3)), "parents[3] is 3, but must be from -1 to 2"),
        ("ht", "jacobian", hand("/data/correspondences/1", json!(9)), "correspondences[1] is 9"),
        ("ht", "objective", hand("/data/model/triangles/0/2", json!(5)), "a corresponding vertex is 5"),
        ("ht", "objective", hand("/us", json!([[0, 0]])), "us has length 1, but must have length 2"),
        ("kmeans", "cost", json!({ "points": [[1, 2]], "centroids": [[1]] }), "centroids[0] has length 1"),
        ("kmeans", "dir", json!({ "points": [[1]], "centroids": [[0], [9]] }), "centroids[1] has no direction"),
        ("particle", "primal", json!({ "w": 0 }), "this module has ff, fr, rf, rr"),
        ("particle", "ff", json!({ "w": 1000 }), "does not land"),
        ("saddle", "rr", json!({ "start": [1, 1e300] }), "start[1] is 1"),
        ("lstm", "jacobian", network, "state has length 1, but must have length 2"),
    ] {
        let answer = tool.evaluate(module, function, &input);
        assert_eq!(answer["success"], false, "{answer}");
        assert!(answer["error"].as_str().unwrap().contains(cause), "{answer}");
    }
}
