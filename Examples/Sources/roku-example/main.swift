// roku-example ADDRESS: goes to a Roku's home screen and lists its apps.
import RokuKit

let roku = try await RokuClient(host: CommandLine.arguments.dropFirst().first ?? "roku.local")
try await roku.press([.home])
for app in try await roku.apps() { print(app.id, app.name) }
await roku.close()
