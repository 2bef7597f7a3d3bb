import Glibc
import HearthBase
import HearthNet
import Hub
import HubCore
import WebAPI

extension Command {
    static let serve = Command(
        "serve", summary: "Run the hub: the web app, the media server and the player",
        options: [
            Option("name", "NAME", help: "What other devices call this one"),
            Option("port", "N", help: "The web app's port (\(WebServer.usualPort))"),
            Option(
                "https-port", "N",
                help:
                    "Its port for HTTPS (\(WebServer.usualPort + SecurePort.offset), or \(SecurePort.offset) above --port)"
            ),
            Option("upnp-port", "N", help: "The port for UPnP and media (\(MediaPort.usual))"),
            Option(
                "system", help: "Take commands from every member of this process's group, as the system service does"),
        ] + CommandGroup.features.flatMap(\.serveOptions),
        examples: ["serve", "serve --media ~/Music --media ~/Videos", "serve --demo"]
    ) { invocation in
        let manager = ServiceManager()
        var options = invocation.hubOptions
        options.core.isServing = true
        options.core.name = invocation.value(of: "name")?.printable.trimmed.nonEmpty ?? options.core.name
        options.core.mediaPort = try invocation.number(of: "upnp-port", in: 1...65535) ?? MediaPort.usual
        for feature in CommandGroup.features { try feature.configure(invocation, &options) }
        let webPort = try invocation.number(of: "port", in: 1...65535) ?? WebServer.usualPort
        let chosenSecurePort: UInt16? = try invocation.number(of: "https-port", in: 1...65535)
        try checkPorts(["--port": webPort, "--upnp-port": options.core.mediaPort, "--https-port": chosenSecurePort])
        let securePort = chosenSecurePort ?? UInt16(clamping: Int(webPort) + Int(SecurePort.offset))

        let lock = try Restoration(options.core.folders).lockState()
        defer { lock.release() }
        let service = try Service(options)
        invocation.adopt(service)
        do {
            try await race(
                { try await run(service, on: webPort, securePort: securePort, under: manager, invocation) },
                {
                    try await service.restart.value
                    // Work that is stuck must not keep the hub away.
                    after(.seconds(15)) { attempt("Starting again", startAgain) }
                })
        } catch  where Task.isCancelled {}
        guard !Task.isCancelled else { return }
        await service.hub.shutDown()
        try startAgain()
    }

    /// Becomes a new run of the same command under the same process id, so that systemd or the terminal sees no end.
    @Sendable private static func startAgain() throws {
        guard Signals.received == nil else { return }
        Log.note("Starting again, with the state of a backup.")
        Log.flush()
        Signals.restoreDefaults()
        execvp(CommandLine.arguments[0], CommandLine.unsafeArgv)
        throw Failure(errno: errno, doing: "start again", hint: "Start the hub yourself, and it takes up the backup.")
    }

    private static func run(
        _ service: Service, on port: UInt16, securePort: UInt16, under manager: ServiceManager, _ invocation: Invocation
    )
        async throws
    {
        let core = service.hub.core
        let commands = try CommandSocket(service, isSystemWide: invocation.has("system"))
        try core.mediaPort.open()
        let web = WebServer(service)
        let server = try web.open(port: port)
        if core.network.lan.isEmpty {
            Log.note(
                "No home network was found, so the hub stays on this machine until one appears. --interface chooses another."
            )
        }
        attempt("Telling systemd", manager.sayReady)
        Log.note("\(core.options.name) is running. Ctrl-C stops it.")
        await attempt("Showing an invitation") { try invocation.show(await invocation.call(API.invite, Nothing())) }
        try await withThrowingDiscardingTaskGroup { group in
            group.addTask { try await service.run() }
            group.addTask { await commands.run() }
            group.addTask { try await web.run(on: server, securePort: securePort) }
            for feature in CommandGroup.features {
                group.addTask { try await feature.besideHub(invocation, service.hub) }
            }
        }
    }

    /// Done before the state folder is touched, so that a refusal changes nothing.
    private static func checkPorts(_ ports: KeyValuePairs<String, UInt16?>) throws {
        for case (let option, let port?) in ports {
            if let same = ports.first(where: { $0.key != option && $0.value == port }) {
                throw Failure(.invalid, "\(option) and \(same.key) must differ.")
            }
            do { try SocketListener.checkFree(port: port) } catch let failure as Failure {
                throw Failure(
                    failure.kind, failure.message,
                    hint: "Is a hub already running? If not, choose another port with \(option).")
            }
        }
    }
}
