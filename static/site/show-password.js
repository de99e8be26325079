// A password is typed only once at sign-up, so its owner gets a way to check it.
for (const button of document.querySelectorAll("button.show-password")) {
  const input = document.getElementById(button.getAttribute("aria-controls") ?? "");
  button.removeAttribute("hidden");
  button.addEventListener("click", () => {
    const show = input?.getAttribute("type") === "password";
    input?.setAttribute("type", show ? "text" : "password");
    button.setAttribute("aria-pressed", String(show));
  });
}
