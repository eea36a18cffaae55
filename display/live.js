// Sends the state of the controls to the cell. Lines are joined before this is
// sent, so every statement ends with a semicolon and comments have their own lines.
(panel, address) => {
  // GoNB dials the root of the server without TLS, and hangs up if the kernel takes half
  // a second to answer. Neither suits JupyterHub, a distant server or a busy machine.
  const config = JSON.parse(document.getElementById('jupyter-config-data')?.text ?? '{}');
  const dialled = 'ws://' + location.host + '/api/kernels/';
  const actual = new URL((config.baseUrl ?? '/') + 'api/kernels/', location).href.replace(/^http/, 'ws');
  const Socket = WebSocket;
  const restore = () => window.WebSocket == mended && (window.WebSocket = Socket);
  const mended = window.WebSocket = new Proxy(Socket, {
    construct(_, [url, ...rest]) {
      const comm = window.gonb_comm;
      if (!comm || comm._websocket || url != comm._ws_url) return new Socket(url, ...rest);
      restore();
      queueMicrotask(() => comm._wait_open_ack = () => new Promise(done => comm._onopen_ack = done));
      return new Socket(url.replace(dialled, actual));
    },
  });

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

  // The cell listens a moment after the controls appear, so they greet it for a while.
  let tries = 0;
  const greet = setInterval(() => {
    window.gonb_comm?._is_connected.then(() => {
      panel.disabled = stop;
      send();
    }, () => {});
    if (++tries < 150 && panel.isConnected) return;
    clearInterval(greet);
    restore();
  }, 400);
}
