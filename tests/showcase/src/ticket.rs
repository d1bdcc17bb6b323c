//! A resource with no update handler and a secret in its id.

use sutler::{Context, Handler, Object, Resource, Result, State};

use crate::api::Api;

const KIND: &str = "tickets";

/// A right of entry.
#[derive(Clone, Debug, Resource)]
#[resource(outputs = TicketOutputs)]
pub struct Ticket {
    /// What identifies it.
    #[resource(secret)]
    pub code: String,
    /// What it admits to.
    pub event: String,
}

/// What the API adds to a ticket.
#[derive(Clone, Debug, Object)]
pub struct TicketOutputs {
    /// Where it was issued.
    pub region: String,
}

impl Api {
    fn ticket_state(&self, ticket: Ticket) -> State<Ticket> {
        State::new(id_of(&ticket), ticket, TicketOutputs { region: self.settings.region.clone() })
    }
}

fn id_of(ticket: &Ticket) -> String {
    format!("t-{}", ticket.code)
}

impl Handler<Ticket> for Api {
    async fn create(&self, cx: &Context, ticket: Ticket) -> Result<State<Ticket>> {
        let id = id_of(&ticket);
        self.ensure_free(KIND, &id)?;
        cx.may_have_written(&id);
        self.step("issue", &ticket).await?;
        self.put(KIND, &id, ticket.clone())?;
        self.step("confirm", &ticket).await?;
        Ok(self.ticket_state(ticket))
    }

    async fn read(&self, _: &Context, id: &str, _: Option<State<Ticket>>) -> Result<Option<State<Ticket>>> {
        self.step("read", &id).await?;
        Ok(self.get(KIND, id)?.map(|ticket| self.ticket_state(ticket)))
    }

    async fn delete(&self, _: &Context, state: State<Ticket>) -> Result<()> {
        self.step("delete", &state).await?;
        self.remove(KIND, &state.id)
    }
}
