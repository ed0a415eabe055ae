const { connect } = require('node:net');
const { createInterface } = require('node:readline');
const vscode = require('vscode');

exports.activate = (context) => {
  const socket = connect(process.env.DRIVER_SOCKET).on('error', () => undefined);
  const send = (message) => socket.write(`${JSON.stringify(message)}\n`);
  // tsx wraps named functions in `__name`.
  const run = async (source, argument) =>
    new Function('__name', `return ${source}`)((fn) => fn)({ vscode, context }, argument);
  send({ pid: process.pid });
  createInterface(socket).on('line', (line) => {
    const { id, source, argument } = JSON.parse(line);
    run(source, argument).then(
      (result) => send({ id, result }),
      (error) => send({ id, error: error.stack }),
    );
  });
};
