//! The dialog that signs another device in, by QR code.

use leptos::prelude::*;
use leptos_fluent::move_tr;

use super::calls;
use super::task::latest;
use super::widgets::{Dialog, answered};

#[component]
pub fn InviteDialog(close: Callback<()>) -> impl IntoView {
    let invitation = latest(|| calls::invite(location().origin().unwrap_or_default()));
    let contents = answered(invitation, |invitation| {
        view! {
            <p>{move_tr!("invite-text")}</p>
            <div class="qr" role="img" aria-label=move_tr!("invite-code") inner_html=invitation.qr_svg></div>
            <code class="command">{invitation.url}</code>
        }
        .into_any()
    });
    view! { <Dialog title=move_tr!("invite-title") close>{contents}</Dialog> }.into_any()
}
