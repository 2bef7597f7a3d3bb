import HubCore

/// The terminal remote as a value: what each keystroke does, and what the screen shows.
struct RemotePanel {
    enum Action: Equatable {
        case press(String)
        case type(String)
        case launch(String)
        case power(on: Bool)
        case loadApps, quit
    }

    private enum Mode {
        case buttons, typing
        case apps(filter: String, cursor: Int)
    }

    private static let arrows: [Keystroke: String] = [.up: "up", .down: "down", .left: "left", .right: "right"]
    private static let buttons: [Keystroke: String] = [
        .enter: "select", .backspace: "back", .escape: "back", .home: "home", .character("h"): "home",
        .character(" "): "play", .character(","): "rewind", .character("."): "forward", .character("r"): "replay",
        .character("i"): "info", .character("*"): "info", .character("+"): "volume-up", .character("="): "volume-up",
        .character("-"): "volume-down", .character("m"): "mute", .character("f"): "find-remote",
        .pageUp: "channel-up", .pageDown: "channel-down",
    ]
    private static let help = [
        "Arrows  move        Enter  OK         Backspace  back     h  home",
        "Space   play/pause  , .    rew/fwd    r  replay           i  options",
        "+ -     volume      m      mute       PgUp PgDn  channel  p  power",
        "t       type        a      apps       f  find remote      q  quit",
    ]

    let deviceName: String
    var state = RemoteState(unknownBecause: nil)
    var apps: [RemoteApp] = []
    /// Why the last action failed.
    var problem: String?
    private var mode = Mode.buttons

    init(deviceName: String) { self.deviceName = deviceName }

    mutating func handle(_ stroke: Keystroke) -> Action? {
        guard stroke != .interrupt else { return .quit }
        problem = nil
        switch mode {
        case .buttons: return pressButton(stroke)
        case .typing: return type(stroke)
        case .apps(let filter, let cursor): return chooseApp(stroke, filter: filter, cursor: cursor)
        }
    }

    func lines(rows: Int, columns: Int) -> [String] {
        let trouble = (problem ?? state.problem).map { Self.wrapped($0, to: columns) } ?? []
        let head = [deviceName, ""] + state.summary + trouble + [""]
        switch mode {
        case .buttons:
            return head + Self.help
        case .typing:
            return head + ["Typing on the TV. Enter submits, Esc returns to the buttons."]
        case .apps(let filter, let cursor):
            let room = max(rows - head.count - 2, 1)
            let list = apps(matching: filter).enumerated().dropFirst(max(cursor + 1 - room, 0)).prefix(room)
            return head + ["Type to filter, Enter opens, Esc returns: \(filter)", ""]
                + list.map { ($0.offset == cursor ? "> " : "  ") + $0.element.name }
        }
    }

    private mutating func pressButton(_ stroke: Keystroke) -> Action? {
        switch stroke {
        case .character("q"): return .quit
        case .character("p"): return .power(on: state.power != .on)
        case .character("t"), .character("/"):
            mode = .typing
            return nil
        case .character("a"):
            mode = .apps(filter: "", cursor: 0)
            return .loadApps
        case .paste(let text): return .type(text)
        default: return (Self.arrows[stroke] ?? Self.buttons[stroke]).map(Action.press)
        }
    }

    private mutating func type(_ stroke: Keystroke) -> Action? {
        if stroke == .enter || stroke == .escape { mode = .buttons }
        switch stroke {
        case .character(let character): return .type(String(character))
        case .paste(let text): return .type(text)
        case .backspace: return .press("backspace")
        case .enter: return .press("enter")
        default: return Self.arrows[stroke].map(Action.press)
        }
    }

    private mutating func chooseApp(_ stroke: Keystroke, filter: String, cursor: Int) -> Action? {
        let shown = apps(matching: filter)
        switch stroke {
        case .character(let character): mode = .apps(filter: filter + String(character), cursor: 0)
        case .backspace: mode = .apps(filter: String(filter.dropLast()), cursor: 0)
        case .up: mode = .apps(filter: filter, cursor: max(cursor - 1, 0))
        case .down: mode = .apps(filter: filter, cursor: max(min(cursor + 1, shown.count - 1), 0))
        case .escape: mode = .buttons
        case .enter where shown.indices.contains(cursor):
            mode = .buttons
            return .launch(shown[cursor].id)
        default: break
        }
        return nil
    }

    private func apps(matching filter: String) -> [RemoteApp] {
        apps.filter { filter.isEmpty || $0.name.lowercased().contains(filter.lowercased()) }
    }

    private static func wrapped(_ text: String, to columns: Int) -> [String] {
        text.split(separator: " ").reduce(into: ["", ""]) { lines, word in
            if lines[lines.count - 1].count + word.count >= columns { lines.append("") }
            lines[lines.count - 1] += word + " "
        }
    }
}
