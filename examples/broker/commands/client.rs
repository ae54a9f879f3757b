//! CLIENT and its subcommands, QUIT and RESET.

use bytes::Bytes;
use globcast::pubsub::Kind;

use super::args::{is_keyword, make_syntax_error};
use super::pubsub::remove_subscriptions;
use crate::broker::{Broker, Client, ClientId};
use crate::reply::Reply::{Bulk, Integer, Null, Status, Verbatim};
use crate::reply::{CommandResult, Error, Protocol};
use crate::request::parse_integer;
use crate::session::{ClientState, Session};

/// The maximum length of a client's name, library name or library version. Bounds CLIENT LIST.
const MAX_ATTRIBUTE_LEN: usize = 1024;

pub async fn quit(session: &mut Session<'_>) {
    remove_subscriptions(&mut session.broker, session.id).await;
    session.reply_ok();
    session.output.close_after_reply();
}

pub async fn reset(session: &mut Session<'_>) {
    remove_subscriptions(&mut session.broker, session.id).await;
    session.output.set_protocol(Protocol::Resp2);
    session.client_mut().name.clear();
    *session.state = ClientState {
        skip_current_reply: session.state.skip_current_reply,
        ..ClientState::default()
    };
    session.reply([Status("RESET")]);
}

pub fn get_id(session: &mut Session<'_>, _: &[Bytes]) -> CommandResult {
    session.reply([Integer(session.id)]);
    Ok(())
}

pub fn get_name(session: &mut Session<'_>, _: &[Bytes]) -> CommandResult {
    let name = session.client_mut().name.clone();
    session.reply([if name.is_empty() { Null } else { Bulk(name.as_bytes()) }]);
    Ok(())
}

pub fn set_name(session: &mut Session<'_>, args: &[Bytes]) -> CommandResult {
    session.client_mut().name = parse_client_name(&args[0])?;
    session.reply_ok();
    Ok(())
}

pub fn parse_client_name(name: &[u8]) -> Result<String, Error> {
    parse_attribute("Client names", name)
}

pub fn set_info(session: &mut Session<'_>, args: &[Bytes]) -> CommandResult {
    let (attribute, value, client) = (&args[0], &args[1], session.client_mut());
    let field = if is_keyword(attribute, "lib-name") {
        &mut client.library_name
    } else if is_keyword(attribute, "lib-ver") {
        &mut client.library_version
    } else {
        return Err(Error::with_argument("Unrecognized option ", attribute, ""));
    };
    *field = parse_attribute(&String::from_utf8_lossy(attribute), value)?;
    session.reply_ok();
    Ok(())
}

/// Validates a `value` that CLIENT LIST will show. `label` names the attribute in errors.
fn parse_attribute(label: &str, value: &[u8]) -> Result<String, Error> {
    if value.len() > MAX_ATTRIBUTE_LEN {
        return Err(Error::new(format!("{label} cannot exceed {MAX_ATTRIBUTE_LEN} bytes")));
    }
    if !value.iter().all(u8::is_ascii_graphic) {
        let message = format!("{label} cannot contain spaces, newlines or special characters.");
        return Err(Error::new(message));
    }
    Ok(String::from_utf8_lossy(value).into())
}

pub fn set_reply_mode(session: &mut Session<'_>, args: &[Bytes]) -> CommandResult {
    let state = &mut session.state;
    match &args[0] {
        mode if is_keyword(mode, "off") => state.is_reply_off = true,
        mode if is_keyword(mode, "skip") => state.skip_next_reply = !state.is_reply_off,
        mode if is_keyword(mode, "on") => {
            (state.is_reply_off, state.skip_current_reply) = (false, false);
            session.reply_ok();
        }
        _ => return Err(make_syntax_error()),
    }
    Ok(())
}

pub fn list(session: &mut Session<'_>, args: &[Bytes]) -> CommandResult {
    let broker = &*session.broker;
    let clients: Vec<_> = match args {
        [] => broker.open_clients().collect(),
        [filter, name] if is_keyword(filter, "type") => select_by_type(broker, name)?,
        [filter, ids @ ..] if is_keyword(filter, "id") && !ids.is_empty() => {
            select_by_id(broker, ids)?
        }
        _ => return Err(make_syntax_error()),
    };
    let lines = clients.into_iter().map(|(id, client)| format_client(broker, id, client));
    session.reply([Verbatim(&String::from_iter(lines))]);
    Ok(())
}

/// Returns the line of CLIENT LIST for `client`.
fn format_client(broker: &Broker, id: &ClientId, client: &Client) -> String {
    let Client { name, library_name, library_version, .. } = client;
    let [sub, psub, ssub] = [Kind::Channel, Kind::Pattern, Kind::Shard]
        .map(|kind| broker.registry.subscriptions(id, kind).len());
    let memory = broker.registry.usage(id).memory;
    format!(
        "id={id} name={name} sub={sub} psub={psub} ssub={ssub} sub-mem={memory} \
         lib-name={library_name} lib-ver={library_version}\n"
    )
}

pub async fn kill(session: &mut Session<'_>, args: &[Bytes]) -> CommandResult {
    let mut targets = Vec::new();
    match args {
        [filter, name] if is_keyword(filter, "type") && is_keyword(name, "pubsub") => {
            let subscribers = select_by_type(&session.broker, name)?.into_iter();
            let others = subscribers.filter(|&(&id, _)| id != session.id);
            targets.extend(others.map(|(&id, client)| (id, client.output.clone())));
        }
        _ => return Err(make_syntax_error()),
    }
    for (id, output) in &targets {
        output.disconnect();
        // The target's task also removes its subscriptions, but possibly after this reply.
        remove_subscriptions(&mut session.broker, *id).await;
    }
    session.reply([Integer(targets.len())]);
    Ok(())
}

type Selection<'a> = Result<Vec<(&'a ClientId, &'a Client)>, Error>;

fn select_by_type<'a>(broker: &'a Broker, name: &[u8]) -> Selection<'a> {
    if is_keyword(name, "normal") || is_keyword(name, "pubsub") {
        let has_type = |id| broker.registry.is_subscribed(id) == is_keyword(name, "pubsub");
        Ok(broker.open_clients().filter(|(id, _)| has_type(id)).collect())
    } else if ["master", "replica", "slave"].iter().any(|other_type| is_keyword(name, other_type)) {
        Ok(Vec::new())
    } else {
        Err(Error::with_argument("Unknown client type ", name, ""))
    }
}

fn select_by_id<'a>(broker: &'a Broker, ids: &[Bytes]) -> Selection<'a> {
    let ids: Option<Vec<i64>> = ids.iter().map(|id| parse_integer(id)).collect();
    let ids = ids.ok_or_else(|| Error::new("Invalid client ID"))?;
    let clients =
        ids.into_iter().filter_map(|id| broker.clients.get_key_value(&id.try_into().ok()?));
    Ok(clients.filter(|(_, client)| !client.output.is_closed()).collect())
}
