import HearthBase
import HubCore
import WebAPI

/// Joins the terminal, the panel and the hub. Keys are sent from a queue, so a slow TV never freezes the screen.
actor RemoteScreen {
    private let device: String
    private let terminal: RawTerminal
    private let invocation: Invocation
    private var panel: RemotePanel
    private var shown: [String] = []
    private var shownSize = (0, 0)
    /// Counts failures. Keys typed before one was seen are dropped, so that they do not all land much later.
    private var failures = 0

    init(for device: DeviceSummary, on terminal: RawTerminal, _ invocation: Invocation) {
        self.device = device.id
        self.terminal = terminal
        self.invocation = invocation
        panel = RemotePanel(deviceName: device.name)
    }

    func run() async throws {
        let (actions, queue) = AsyncStream<(RemotePanel.Action, failures: Int)>.makeStream()
        try await race(
            {
                await self.readKeys { queue.yield($0) }
                // What was typed just before quitting gets a moment to go out.
                queue.finish()
                try await Task.sleep(for: .seconds(1))
            },
            { for await (action, failures) in actions { await self.perform(action, typedAfter: failures) } },
            { [device] in try await self.invocation.follow(API.watchRemote, OnDevice(device)) { await self.update($0) }
            },
            {
                // The window may have changed its size.
                while true {
                    await self.draw()
                    try await Task.sleep(for: .milliseconds(250))
                }
            })
    }

    private func readKeys(into enqueue: @Sendable ((RemotePanel.Action, failures: Int)) -> Void) async {
        var reader = KeystrokeReader()
        while let bytes = await terminal.read() {
            for action in reader.read(bytes).compactMap({ panel.handle($0) }) {
                guard action != .quit else { return }
                enqueue((action, failures))
            }
            draw()
        }
    }

    private func perform(_ action: RemotePanel.Action, typedAfter known: Int) async {
        guard known == failures else { return }
        do {
            switch action {
            case .press(let key): _ = try await invocation.call(API.pressKeys, API.Keys([key], on: device))
            case .type(let text): _ = try await invocation.call(API.typeText, API.Typing(text, on: device))
            case .launch(let app): _ = try await invocation.call(API.launchApp, API.Launch(app, on: device))
            case .power(let on): _ = try await invocation.call(API.setPower, API.PowerChange(on: on, device: device))
            case .loadApps: panel.apps = try await invocation.call(API.listApps, OnDevice(device))
            case .quit: break
            }
        } catch {
            failures += 1
            panel.problem = Failure(error).description
        }
        draw()
    }

    private func update(_ state: RemoteState) {
        panel.state = state
        draw()
    }

    private func draw() {
        let (rows, columns) = terminal.size
        let lines = panel.lines(rows: rows, columns: columns)
        let hasChanged = lines != shown || (rows, columns) != shownSize
        guard !Task.isCancelled, hasChanged else { return }
        shown = lines
        shownSize = (rows, columns)
        terminal.show(lines)
    }
}
