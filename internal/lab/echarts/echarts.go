// Package echarts pins the version of Apache ECharts that interactive charts
// use, and says where they look for it.
package echarts

const (
	// Version is the release, as the npm package "echarts" numbers it.
	Version = "5.6.0"

	// Member is the script's name within that package.
	Member = "package/dist/echarts.min.js"

	// Integrity is the checksum of the script. Browsers check it wherever the script comes from.
	Integrity = "sha384-pPi0zxBAoDu6+JXW/C68UZLvBUUtU+7zonhif43rqj7pxsGyqyqzcian2Rj37Rss"

	// LocalPath is where a Jupyter server serves the script, below its base URL:
	// it lies beside the description of the kernel.
	LocalPath = "kernelspecs/tnkit/echarts-" + Version + ".min.js"

	// PublicURL is where a page gets the script if no such server has it.
	PublicURL = "https://cdn.jsdelivr.net/npm/echarts@" + Version + "/dist/echarts.min.js"

	// PageOption is true in the page configuration of such a server. Charts on
	// its pages ask it for the script, and never [PublicURL].
	PageOption = "tnkitECharts"

	// FileEnv names the environment variable that holds the path of a local
	// copy of the script, which saved pages then carry within them.
	FileEnv = "TNKIT_ECHARTS"
)
