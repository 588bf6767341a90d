// Stripe's own payment form. Card details go from its frame to Stripe, and never to the shop.
"use strict";

(() => {
  const [form, slot, error] = ["stripe", "stripe-element", "stripe-error"].map((id) => document.getElementById(id));
  const button = form.querySelector("button");
  if (!window.Stripe) {
    [error.hidden, slot.hidden, button.disabled] = [false, true, true];
    return;
  }
  const stripe = Stripe(form.dataset.key, { locale: document.documentElement.lang.slice(0, 2) });
  const elements = stripe.elements({ clientSecret: form.dataset.secret });
  const element = elements.create("payment");
  element.on("ready", () => slot.removeAttribute("aria-busy"));
  element.on("loaderror", () => (error.hidden = false));
  element.mount(slot);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    button.disabled = true;
    // On success the browser leaves for the return URL, so an answer is always a failure.
    const answer = await stripe.confirmPayment({ elements, confirmParams: { return_url: form.dataset.return } });
    [error.textContent, error.hidden, button.disabled] = [answer.error.message, false, false];
  });
})();
