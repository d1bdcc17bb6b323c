//! Random package schemas.

use serde_json::{Map, Value, json};
use sutler::testing::Rng;

use crate::api::DEFECTS;
use crate::family::NAMES;

/// How many objects may enclose one another, recursion aside.
const DEEPEST: usize = 3;

/// The schema of this seed. With defects, each resource that can be updated has a handler with one.
pub fn schema(seed: u64, has_defects: bool) -> Value {
    let mut maker = Maker { rng: Rng::with_seed(seed), types: Map::new() };
    let resource = |(position, name): (usize, &str)| {
        let mut resource = maker.resource();
        resource["description"] = json!(if has_defects { DEFECTS[position % DEFECTS.len()] } else { "" });
        (format!("rnd:index:{name}"), resource)
    };
    let resources: Map<_, _> = NAMES.into_iter().enumerate().map(resource).collect();
    json!({"name": "rnd", "resources": resources, "types": maker.types})
}

struct Maker {
    rng: Rng,
    types: Map<String, Value>,
}

fn ours<'a>(field: &'a mut Value, key: &str) -> &'a mut Value {
    &mut field["language"]["sutler"][key]
}

fn list_of(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

fn map_of(entries: Value) -> Value {
    json!({"type": "object", "additionalProperties": entries})
}

impl Maker {
    fn one_in(&mut self, times: u8) -> bool {
        self.rng.u8(..times) == 0
    }

    fn pick<T>(&mut self, choices: Vec<T>) -> T {
        self.rng.choice(choices).expect("there are choices")
    }

    fn resource(&mut self) -> Value {
        let Value::Object(mut object) = self.object(0) else { unreachable!("an object's schema is one") };
        object["properties"]["note"] = json!({"type": "string"});
        let mut outputs = object["properties"].clone();
        outputs["link"] = json!({"type": "string", "language": {"sutler": {"stable": true}}});
        outputs["revision"] = json!({"type": "integer"});
        let mut mirror = outputs["fieldA"].clone();
        if let Some(mirror) = mirror.as_object_mut() {
            mirror.retain(|key, _| !["default", "replaceOnChanges"].contains(&key.as_str()));
        }
        outputs["mirror"] = mirror;
        json!({
            "inputProperties": object["properties"],
            "requiredInputs": object["required"],
            "properties": outputs,
            "required": ["link", "revision"],
        })
    }

    fn object(&mut self, depth: usize) -> Value {
        let count = if depth == 0 { self.rng.u8(3..=6) } else { self.rng.u8(1..=3) };
        let (mut properties, mut required) = (Map::new(), Vec::new());
        for letter in (b'A'..).take(count.into()) {
            let (name, is_required) = (format!("field{}", char::from(letter)), self.one_in(5));
            required.extend(is_required.then(|| name.clone()));
            properties.insert(name, self.field(depth, is_required));
        }
        json!({"type": "object", "properties": properties, "required": required})
    }

    fn named(&mut self, spec: Value) -> Value {
        let token = format!("rnd:index:N{}", self.types.len());
        self.types.insert(token.clone(), spec);
        json!({"$ref": format!("#/types/{token}")})
    }

    /// An object that also has a required field of its own.
    fn object_with(&mut self, depth: usize, name: &str, spec: Value) -> Value {
        let mut object = self.object(depth + 1);
        object["properties"][name] = spec;
        object["required"].as_array_mut().expect("it is a list").push(json!(name));
        self.named(object)
    }

    fn field(&mut self, depth: usize, is_required: bool) -> Value {
        let mut field = match self.rng.u8(..if depth < DEEPEST { 20 - 3 * depth as u8 } else { 9 }) {
            0..6 => self.scalar(is_required),
            6 | 7 => self.scalars(),
            8 => self.opaque(),
            9 => self.unusual(depth),
            _ => self.objects(depth),
        };
        field["replaceOnChanges"] = json!(self.one_in(12));
        field["secret"] = json!(self.one_in(12));
        if !is_required && field["default"].is_null() {
            match self.rng.u8(..24) {
                0..4 => *ours(&mut field, "computed") = json!(true),
                4 if field["replaceOnChanges"] == false => *ours(&mut field, "writeOnly") = json!(true),
                5 | 6 if field["type"].is_string() => *ours(&mut field, "absentIsZero") = json!(true),
                _ => {}
            }
        }
        field
    }

    fn string(&mut self) -> Value {
        let equivalence = self.pick(vec![None, None, Some("case"), Some("case"), Some("json")]);
        json!({"type": "string", "language": {"sutler": {"equivalence": equivalence}}})
    }

    fn scalar(&mut self, is_required: bool) -> Value {
        let (mut field, default) = match self.rng.u8(..7) {
            0 => (json!({"type": "boolean"}), json!(self.rng.bool())),
            1 => (json!({"type": "integer"}), json!(self.rng.u8(..2))),
            2 => (json!({"type": "number"}), json!(0.1)),
            3 => (
                self.named(json!({"type": "string", "enum": [{"value": "on"}, {"value": "off"}]})),
                json!("on"),
            ),
            _ => (self.string(), json!("Bravo")),
        };
        if !is_required && self.one_in(3) {
            field["default"] = default;
        }
        field
    }

    fn scalars(&mut self) -> Value {
        let mut item = self.scalar(true);
        let additions = item["language"].take();
        let mut field = match self.rng.u8(..6) {
            0 => list_of(list_of(item)),
            1 | 2 => map_of(item),
            _ => list_of(item),
        };
        field["language"] = additions;
        if field["type"] == "array" && self.rng.bool() {
            *ours(&mut field, "list") = json!("set");
        }
        field
    }

    /// A type that Terraform can hold only as `dynamic`, as JSON text, or in a form of ours.
    fn opaque(&mut self) -> Value {
        let choices = vec![
            json!({"$ref": "pulumi.json#/Any"}),
            json!({"$ref": "pulumi.json#/Json"}),
            json!({"$ref": "pulumi.json#/Asset"}),
            json!({"oneOf": [{"type": "string"}, {"type": "integer"}]}),
            json!({"oneOf": [{"type": "boolean"}, list_of(json!({"type": "string"}))]}),
        ];
        let item = self.pick(choices);
        self.maybe_collected(item)
    }

    fn maybe_collected(&mut self, item: Value) -> Value {
        match self.rng.u8(..4) {
            0 => list_of(item),
            1 => map_of(item),
            _ => item,
        }
    }

    /// A union of objects, a recursive object, or objects in nested collections.
    fn unusual(&mut self, depth: usize) -> Value {
        let text = || json!({"type": "string"});
        let item = match self.rng.u8(..4) {
            0 => {
                let [left, right] = [(); 2].map(|()| self.object_with(depth, "kind", text()));
                let mapping = json!({"left": left["$ref"], "right": right["$ref"]});
                json!({"oneOf": [left, right], "discriminator": {"propertyName": "kind", "mapping": mapping}})
            }
            1 => {
                json!({"oneOf": [self.object_with(depth, "left", text()), self.object_with(depth, "right", text())]})
            }
            2 => {
                let mut object = self.object(depth + 1);
                let itself = json!({"$ref": format!("#/types/rnd:index:N{}", self.types.len())});
                object["properties"]["again"] = self.maybe_collected(itself);
                self.named(object)
            }
            _ => return map_of(list_of(self.object_with(depth, "label", text()))),
        };
        let mut field = self.maybe_collected(item);
        *ours(&mut field, "block") = json!(self.one_in(4));
        field
    }

    fn objects(&mut self, depth: usize) -> Value {
        let kind = self.rng.u8(..8);
        let item = match kind {
            5 | 6 => {
                let key = self.string();
                self.object_with(depth, "key", key)
            }
            7 => self.object_with(depth, "members", list_of(json!({"type": "string"}))),
            _ => {
                let object = self.object(depth + 1);
                self.named(object)
            }
        };
        let (mut field, rule, forms) = match kind {
            0 | 1 => (item, None, vec!["single", "list", "set", "value"]),
            2 => (map_of(item), None, vec!["value"]),
            3 => (list_of(item), None, vec!["value"]),
            4 => (list_of(item), Some(("list", json!("set"))), vec!["list", "set", "value"]),
            7 => (list_of(item), Some(("members", json!("members"))), vec!["set", "value"]),
            _ => (list_of(item), Some(("key", json!(["key"]))), vec!["set", "value"]),
        };
        if let Some((key, rule)) = rule {
            *ours(&mut field, key) = rule;
        }
        let form = self.one_in(3).then(|| self.pick(forms));
        *ours(&mut field, "block") = json!(form != Some("value") && self.rng.bool());
        *ours(&mut field, "terraformForm") = json!(form);
        field
    }
}
