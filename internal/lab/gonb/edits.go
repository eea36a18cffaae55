package gonb

// additions maps the files in the folder added to their places in GoNB.
var additions = map[string]string{
	"main.go":        "tnkit.go",
	"dispatcher.go":  "internal/dispatcher/tnkit.go",
	"goexec.go":      "internal/goexec/tnkit.go",
	"goplsclient.go": "internal/goexec/goplsclient/tnkit.go",
	"jpyexec.go":     "internal/jpyexec/tnkit.go",
}

// edits are the changes to GoNB's files. Each calls a function of an added file,
// whose comment gives the reason, or carries its own. No edit moves a line.
var edits = map[string][]edit{
	"main.go": {
		{"func runKernel(", "// Find Go path.", "startInstallation()"},
	},
	"internal/dispatcher/dispatcher.go": {
		{"func handleShellMsg(", "if !slices.Contains(", "if receive(msg) { return nil }; $0"},
		{"func handleExecuteRequest(", "// Extract the data from the request.",
			"if aborted, err := beginCell(msg); aborted { return err }"},
		{"func handleExecuteRequest(", "// Final execution result.", "executionErr = endCell(msg, executionErr)"},
	},
	"internal/goexec/goexec.go": {
		{"type State struct", "// gopls client", "tnkit extension"},
		{"func New(", "if err = s.GoModInit();", "if err = s.extend(); err != nil { return nil, err }; $0"},
		// gopls is started on demand, by useGopls.
		{"func New(", `_, err = exec.LookPath("gopls"); err == nil`, "false"},
		{") GoModInit(", "cmd.CombinedOutput()", "nil, s.writeModule()"},
	},
	"internal/goexec/execcode.go": {
		{") executeCellImpl(", "updatedDecls, mainDecl, _,", "s.forgetBlankVariables(); $0"},
		{") executeCellImpl(", "err := s.Compile(msg,", "err := s.compile(msg, cellId, updatedDecls,"},
		{") executeCellImpl(", "s.Execute(msg,", "s.execute(msg, lines, mainDecl,"},
		{") GoImports(", `exec.LookPath("goimports")`, "exec.LookPath(installed.Goimports)"},
		{") GoImports(", "cmd.CombinedOutput()\n\tif err != nil {\n\t\terr = s.",
			"installed.MendImports(s.CodePath())\n\tif err != nil {\n\t\terr = s."},
		// The variables come back from decls. Those named _ would be there twice, and so be evaluated twice.
		{") GoImports(", "newDecls.MergeFrom(decls)", "clear(newDecls.Variables); $0"},
		{") GoImports(", "!s.AutoGet", "$0 || s.tnkit.builder.Fetch(s.CodePath(), s.GoBuildFlags)"},
	},
	"internal/goexec/tracking.go": {
		// GoNB would watch the whole library, and open all its files in gopls.
		{") autoTrackGoMod(", "replaceTarget[0] != '/'", "$0 || replaceTarget == installed.Library"},
	},
	"internal/goexec/errorpublish.go": {
		{") DisplayErrorWithContext(", "nbErr := ", "errorMsg = s.tnkit.explainer.Explain(errorMsg, s.TempDir); $0"},
		{") DisplayErrorWithContext(", "return err", "return errShown"},
		{"func JupyterErrorSplit(", "var nbErr", "if errors.Is(err, errShown) { err = errShown }; $0"},
	},
	"internal/goexec/inspect.go": {
		{") InspectIdentifierInCell(", "if s.gopls == nil", "defer s.useGopls()(); $0"},
		{") InspectIdentifierInCell(", "cursorInFile.Col)\n\tmessages", "s.goplsColumn(cursorInFile))\n\tmessages"},
		{") AutoCompleteOptionsInCell(", "if s.gopls == nil", "defer s.useGopls()(); $0"},
		{") AutoCompleteOptionsInCell(", "cursorInFile.Col)", "s.goplsColumn(cursorInFile))"},
		// replaceLength is in gopls's units, not in bytes.
		{") AutoCompleteOptionsInCell(", "cellLines[cursorLine][cursorCol-replaceLength : cursorCol]",
			`strings.Repeat(" ", replaceLength)`},
	},
	"internal/goexec/goplsclient/exec.go": {
		{") Start(", `exec.LookPath("gopls")`, "exec.LookPath(installed.Gopls)"},
		{") Start(", `"-listen", addr)`, `"-listen", addr, orphanTimeout)`},
		{") Start(", "c.goplsExec.Dir = c.dir", "$0; c.goplsExec.Env = append(c.goplsExec.Environ(), memoryGoal)"},
		{") Start(", "time.After(ConnectTimeout)", "time.After(connectInterval)"},
		{") WaitConnection(", "time.After(ConnectTimeout)", "time.After(connectInterval)"},
	},
	"internal/goexec/goplsclient/goplsclient.go": {
		{") FileData(", "string(b)", "installed.ForGopls(c.dir, filePath, $0)"},
	},
	"internal/goexec/goplsclient/conn.go": {
		{") notifyDidOpenOrChangeLocked(", "DidChange, params)", "DidChange, wholeText(params))"},
	},
	"internal/jpyexec/jpyexec.go": {
		{"type Executor struct", "// State when execution starts", "output output $0"},
		{") Exec(", "io.Copy(exec.stdoutWriter", "exec.output.Copy(exec.stdoutWriter"},
		{") Exec(", "io.Copy(exec.stderrWriter", "exec.output.Copy(exec.stderrWriter"},
		// A cell's exit status is its error, which is shown anyway. Only a shell command's needs printing.
		{") Exec(", "if exec.exitError != nil", "$0 && !exec.useNamedPipes"},
	},
	"internal/jpyexec/namedpipes.go": {
		{") dispatchDisplayData(", "msgData := ", "exec.output.Flush(); $0"},
	},
	"internal/kernel/encoding.go": {
		// Since version 5.2 of Jupyter's protocol, the cursor counts characters.
		{"func JupyterCursorPosToBytePos(", "+= utf16len", "+= min(utf16len, 1)"},
	},
}
