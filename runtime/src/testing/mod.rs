//! Tests a provider in process, as each engine would drive it, with no engine installed.
//!
//! A [`Kit`] sends an engine's real messages to the provider's adapter, and holds the answers to
//! that engine's rules. [`check`] goes further, and makes up the inputs too.
//!
//! ```
//! use sutler::testing::{Action, Kit, json};
//! # use std::sync::Mutex;
//! # use sutler::{Context, Handler, Provider, Resource, Result, State};
//! # #[derive(Clone, Resource)]
//! # struct Note { text: String }
//! # #[derive(Default)]
//! # struct Api(Mutex<Option<Note>>);
//! # impl Handler<Note> for Api {
//! #     async fn create(&self, _: &Context, note: Note) -> Result<State<Note>> {
//! #         *self.0.lock().unwrap() = Some(note.clone());
//! #         Ok(State::new(note.text.clone() + "!", note, ()))
//! #     }
//! #     async fn read(&self, _: &Context, id: &str, _: Option<State<Note>>) -> Result<Option<State<Note>>> {
//! #         Ok(self.0.lock().unwrap().clone().map(|note| State::new(id, note, ())))
//! #     }
//! #     async fn delete(&self, _: &Context, old: State<Note>) -> Result<()> {
//! #         self.0.lock().unwrap().take_if(|note| note.text == old.inputs.text);
//! #         Ok(())
//! #     }
//! # }
//! # fn provider() -> Provider<Api> {
//! #     Provider::new("notes", "1.0.0", |()| async { Ok(Api::default()) }).resource::<Note>()
//! # }
//!
//! for kit in Kit::each(provider) {
//!     let mut note = kit.resource::<Note>("greeting");
//!     assert_eq!(note.apply(Note { text: "hello".into() }).action, Action::Create);
//!     assert_eq!(note.plan(json!({"text": "hello"})).action, Action::NoOp);
//!     note.destroy();
//! }
//!
//! sutler::testing::check::<Note, _>(provider);
//! ```

mod check;
mod instance;
mod kit;
mod leaks;
mod managed;
mod outcome;
mod pulumi;
mod session;
mod terraform;

pub use check::{Case, Check, Edit, Finding, Flaw, Generator, check};
pub use fastrand::Rng;
pub use instance::Instance;
pub use kit::{Engine, Given, Kit};
pub use managed::Managed;
pub use outcome::{Action, Failed, Report, Snapshot};
pub(crate) use pulumi::overhear;
pub use serde_json::json;
pub use terraform::configuration as terraform_configuration;
