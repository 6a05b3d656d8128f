// What `../plugins/` makes.

declare module "virtual:engine" {
  const xzInBase64: string;
  export default xzInBase64;
}

declare module "virtual:notices" {
  const notices: { names: string[]; text: string }[];
  export default notices;
}
