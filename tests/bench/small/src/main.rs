//! The benchmarks' small resource, function and component. Nothing is stored outside the state.

use sutler::{Component, Construct, Context, Function, Handler, Lookup, Object, Output, Provider};
use sutler::{Resource, Result, Scope, State, field, inputs};

#[derive(Resource)]
#[resource(outputs = Length)]
struct Note {
    #[resource(replace)]
    name: String,
    text: Option<String>,
}

#[derive(Object)]
struct Length {
    length: i64,
}

#[derive(Function)]
#[resource(outputs = Length)]
struct GetLength {
    text: String,
}

#[derive(Component)]
#[resource(outputs = PadOutputs)]
struct Pad {
    #[resource(output = "never")]
    text: Output<Option<String>>,
}

#[derive(Object)]
struct PadOutputs {
    length: Output<i64>,
}

struct Small;

fn stored(note: Note) -> State<Note> {
    let length = note.text.as_ref().map_or(0, String::len) as i64;
    State::new(note.name.clone(), note, Length { length })
}

impl Handler<Note> for Small {
    async fn create(&self, _: &Context, note: Note) -> Result<State<Note>> {
        Ok(stored(note))
    }

    async fn read(&self, _: &Context, id: &str, prior: Option<State<Note>>) -> Result<Option<State<Note>>> {
        Ok(Some(stored(Note { name: id.to_owned(), text: prior.and_then(|prior| prior.inputs.text) })))
    }

    async fn update(&self, _: &Context, _: State<Note>, note: Note) -> Result<State<Note>> {
        Ok(stored(note))
    }

    async fn delete(&self, _: &Context, _: State<Note>) -> Result<()> {
        Ok(())
    }
}

impl Lookup<GetLength> for Small {
    async fn lookup(&self, _: &Context, args: GetLength) -> Result<Length> {
        Ok(Length { length: args.text.len() as i64 })
    }
}

impl Construct<Pad> for Small {
    async fn construct(scope: &Scope, pad: Pad) -> Result<PadOutputs> {
        let inputs = inputs!(Note { name: scope.name().to_owned(), text: pad.text });
        let note = scope.create(&format!("{}-note", scope.name()), inputs).await?;
        Ok(PadOutputs { length: field!(note.outputs, length) })
    }
}

fn main() -> std::process::ExitCode {
    let provider = Provider::new("small", env!("CARGO_PKG_VERSION"), |()| async { Ok(Small) });
    provider.resource::<Note>().lookup::<GetLength>().component::<Pad>().serve()
}
