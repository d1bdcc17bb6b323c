use fastrand::Rng;
use sutler::__private::protocol::wire;
use sutler::{Number, Typed, Value};

fn random(rng: &mut Rng, depth: usize) -> Value {
    match rng.u8(..if depth == 0 { 6 } else { 9 }) {
        0 => Value::Null,
        1 => Value::Unknown,
        2 => rng.bool().into(),
        3 => rng.i64(-(1 << 53)..1 << 53).into(),
        4 => Value::Number(Number::from_f64((rng.f64() - 0.5) * 10_f64.powi(rng.i32(-300..300))).unwrap()),
        5 => (0..rng.usize(..6)).map(|_| rng.char(..)).collect::<String>().into(),
        6 => (0..rng.usize(..4)).map(|_| random(rng, depth - 1)).collect(),
        7 => (0..rng.usize(..4)).map(|_| (rng.char(..).to_string(), random(rng, depth - 1))).collect(),
        _ => random(rng, depth - 1).secret(),
    }
}

fn wrapped(value: Value) -> Value {
    [("v", value)].into_iter().collect()
}

#[test]
fn values_survive_with_their_unknowns_and_secrets() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2_000 {
        let value = wrapped(random(&mut rng, 4));
        assert_eq!(wire::decode(&wire::encode(&value)).unwrap(), value);
    }
}

#[test]
fn numbers_that_a_double_cannot_hold_reach_a_numeric_field_intact() {
    let mut rng = Rng::with_seed(2);
    let trip = |value| wire::decode(&wire::encode(&wrapped(value))).unwrap().remove("v");
    for _ in 0..2_000 {
        let (signed, unsigned) = (rng.i64(..), rng.u64(..));
        let decimal = Number::parse(&format!("{signed}.{unsigned}")).unwrap();
        assert_eq!(i64::from_value(trip(signed.into_value())), Ok(signed));
        assert_eq!(u64::from_value(trip(unsigned.into_value())), Ok(unsigned));
        assert_eq!(Number::from_value(trip(decimal.clone().into_value())), Ok(decimal));
    }
}

#[test]
fn nesting_is_accepted_up_to_the_limit_and_refused_past_it() {
    let nested = |depth| wire::encode(&(0..depth).fold(Value::from(1), |inner, _| wrapped(inner)));
    assert!(wire::decode(&nested(128)).is_ok());
    assert_eq!(
        wire::decode(&nested(129)).unwrap_err().to_string(),
        "a value is nested more than 128 levels deep"
    );
}

#[test]
fn corrupted_messages_are_refused_or_decode_to_something_that_encodes() {
    let mut rng = Rng::with_seed(3);
    let mut refused = 0;
    for _ in 0..5_000 {
        let mut bytes = wire::encode(&wrapped(random(&mut rng, 3))).unwrap().to_vec();
        let at = rng.usize(..bytes.len());
        bytes[at] = rng.u8(..);
        match wire::decode(&Some(bytes.into())) {
            Ok(value) => assert!(wire::decode(&wire::encode(&value)).is_ok()),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 1_000);
}
