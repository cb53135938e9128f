// What the other modules share.
export const root = () => document.getElementById("app");
export const entries = (form, submitter) =>
  [...new FormData(form, submitter)].filter(([, value]) => typeof value === "string");
export const TYPING = "textarea, select, input:not([type=radio], [type=checkbox], [type=file])";
