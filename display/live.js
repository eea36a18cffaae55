// Sends the state of the controls to the cell. Lines are joined before this is
// sent, so every statement ends with a semicolon and comments have their own lines.
(panel, address) => {
  // GoNB dials the root of the server without TLS. Behind JupyterHub or a proxy the kernel is elsewhere.
  const config = JSON.parse(document.getElementById('jupyter-config-data')?.text ?? '{}');
  const dialled = 'ws://' + location.host + '/api/kernels/';
  const actual = new URL((config.baseUrl ?? '/') + 'api/kernels/', location).href.replace(/^http/, 'ws');
  const Socket = WebSocket;
  const restore = () => window.WebSocket = Socket;
  if (actual != dialled) window.WebSocket = new Proxy(Socket, {construct: (_, [url, ...rest]) => new Socket(String(url).replace(dialled, actual), ...rest)});

  const controls = [...panel.querySelectorAll('input,select')];
  // The notebook would take keys for itself: arrows, and the letters typed in a list.
  for (const element of panel.elements) element.dataset.lmSuppressShortcuts = 'true';
  // A slider snaps to its steps, so a setting is only read once its control has moved.
  const values = controls.map(c => +(c.getAttribute('value') ?? c.value));
  let number = 0, stop = false;
  const send = () => window.gonb_comm?.send(address, JSON.stringify({number: ++number, values, stop}));
  controls.forEach((control, i) => control.oninput = () => {
    if (!control.validity.valid) return;
    values[i] = +control.value;
    if (control.type == 'range') control.previousSibling.textContent = control.value;
    send();
  });
  panel.querySelector('button').onclick = () => {
    panel.disabled = stop = true;
    send();
  };

  // The cell listens a moment after the controls appear, and may have to connect anew.
  let tries = 0;
  const greet = setInterval(() => {
    window.gonb_comm?._is_connected.then(() => {
      panel.disabled = stop;
      send();
    }, () => {});
    if (++tries < 100 && panel.isConnected) return;
    clearInterval(greet);
    restore();
  }, 250);
}
