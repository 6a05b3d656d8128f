//! `cases.jsonl`: on each line, arguments and either a part of their JSON, or exit status 2 and
//! perhaps `cured` arguments that must be accepted.

use serde_json::Value;

use crate::{Run, run_args};

fn ask(args: &Value) -> Run {
    let args = args.as_array().unwrap().iter().map(|arg| arg.as_str().unwrap());
    run_args(&args.chain(["--json", "--time", "5m"]).collect::<Vec<_>>(), b"")
}

fn includes(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(whole), Value::Object(part)) => {
            part.iter().all(|(key, it)| whole.get(key).is_some_and(|ours| includes(ours, it)))
        }
        _ => whole == part,
    }
}

#[test]
fn every_case_gets_its_answer() {
    for line in include_str!("cases.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let (id, run) = (&case["id"], ask(&case["args"]));
        assert_eq!(i64::from(run.status), case["exit"].as_i64().unwrap_or(0), "{id}: {}", run.stderr);
        if run.status == 0 {
            let answer: Value = serde_json::from_str(&run.stdout).unwrap();
            assert!(includes(&answer, &case["expect"]), "{id}: {answer}");
            assert!(answer["evidence"] == "computed" || answer["evidence"] == "proved", "{id}");
        } else {
            assert!(run.stdout.is_empty() && run.stderr.contains("help: "), "{id}: {}", run.stderr);
            assert!(case.get("cured").is_none_or(|cured| ask(cured).status == 0), "{id}");
        }
    }
}
