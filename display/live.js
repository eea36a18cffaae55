// Sends the state of the controls to the cell, over a socket of their own to the
// kernel. Lines are joined before this is sent, so every statement ends with a
// semicolon and comments have their own lines.
(address, kernel) => {
  // A second view of the notebook holds the same output again.
  const host = [...document.querySelectorAll('[id="' + address + '"]')].find(view => !view.tnkitLive);
  if (!host) return;
  host.tnkitLive = true;
  const panel = host.querySelector('fieldset'), status = host.querySelector('[role=status]');
  const config = JSON.parse(document.getElementById('jupyter-config-data')?.text ?? 'null');
  if (!config) {
    status.textContent = 'These controls work in JupyterLab.';
    return;
  }
  const url = new URL((config.wsUrl || config.baseUrl || '/').replace(/\/?$/, '/api/kernels/' + kernel + '/channels'), location);
  url.protocol = url.protocol.replace('http', 'ws');
  if (String(config.appendToken) == 'true' && config.token) url.searchParams.set('token', config.token);

  const controls = [...panel.querySelectorAll('input,select')];
  // A slider snaps to its steps, so a setting is only read once its control has moved.
  const values = controls.map(control => +(control.getAttribute('value') ?? control.value));
  // The time is in milliseconds, and the room for the controls and their figure in pixels.
  const beatInterval = 1000, mostFailures = 20, roomWanted = 600;
  let socket, session, count = 0, failures = 0, stop = false, shown = false;
  const listeners = new AbortController(), untilEnd = {signal: listeners.signal, capture: true};

  // The kernel answers each message, after hold milliseconds, with whether the cell still listens.
  const send = hold => socket.readyState == WebSocket.OPEN && socket.send(JSON.stringify({
    channel: 'shell', parent_header: {}, metadata: {},
    header: {msg_id: session + ++count, msg_type: 'comm_msg', session, username: '', version: '5.3'},
    content: {comm_id: 'tnkit', data: {address, hold, state: JSON.stringify({count, values, stop})}},
  }));
  const pause = message => {
    panel.disabled = true;
    status.textContent = message;
  };
  const end = () => {
    pause('The cell has ended. Run it again to use these controls.');
    listeners.abort();
    socket.onclose = null;
    socket.close();
  };
  const answered = ({open, held}) => {
    if (!open || !host.isConnected) return end();
    failures = 0;
    panel.disabled = stop;
    status.textContent = '';
    if (!shown && host.getBoundingClientRect().top + roomWanted > innerHeight) host.scrollIntoView({block: 'start'});
    shown = true;
    if (held) send(beatInterval);
  };
  const connect = () => {
    session = address + Math.random().toString(36).slice(1);
    url.searchParams.set('session_id', session);
    socket = new WebSocket(url);
    socket.onopen = () => send(1);
    socket.onmessage = event => {
      const message = typeof event.data == 'string' && JSON.parse(event.data);
      if (message?.content?.comm_id == 'tnkit') answered(message.content.data);
    };
    socket.onclose = () => {
      if (++failures > mostFailures) return end();
      pause('There is no connection to the kernel. Trying again…');
      setTimeout(connect, beatInterval);
    };
  };
  status.textContent = 'Connecting…';
  connect();

  controls.forEach((control, i) => control.oninput = () => {
    if (!control.validity.valid) return;
    values[i] = +control.value;
    if (control.type == 'range') control.previousSibling.textContent = control.value;
    send(0);
  });
  const finish = () => {
    panel.disabled = stop = true;
    send(0);
  };
  panel.querySelector('button').onclick = finish;
  // A page that is loaded again gets no more outputs of the running cell, so the cell ends with the page.
  addEventListener('pagehide', finish, untilEnd);
  // The notebook would take arrows and letters for itself. It keeps shortcuts such as Ctrl+S.
  addEventListener('keydown', event => {
    if (!panel.contains(event.target)) return;
    event.target.toggleAttribute('data-lm-suppress-shortcuts', !event.ctrlKey && !event.metaKey);
  }, untilEnd);
}
