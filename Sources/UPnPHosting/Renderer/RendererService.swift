import HubLocal
import MediaModel
import UPnPKit

/// One UPnP service as a view of the player.
protocol RendererService: Sendable {
    associatedtype Action: UPnPService

    /// The service's state variables. They feed both its events and the actions that only report them.
    func variables(of state: PlayerState) -> [String: any UPnPValue]

    /// Carries an action out. Nil means that its outputs, if any, are the variables that they are declared with.
    func perform(_ action: Action, _ call: ActionCall, on renderer: isolated Renderer) throws -> [any UPnPValue]?

    /// The service's own code for a refusal.
    func code(for refusal: RendererRefusal) -> Int
}

extension RendererService {
    /// OpenHome's codes, which its services share.
    func code(for refusal: RendererRefusal) -> Int {
        switch refusal {
        case .unknownID, .noSuchTrack: 800
        case .full: 801
        case .badIndex: 802
        case .nothingToPlay, .cannotSeek, .pastTheEnd: 803
        }
    }

    func service(on renderer: Renderer, lastChange: LastChangeFormat? = nil) async -> HostedService {
        let listsFormats = Action.declaration.variables.contains(where: \.listsFormats)
        let events = EventPublisher(lastChange: lastChange) {
            if listsFormats { await renderer.learnFormats() }
        }
        await renderer.observe { events.publish(variables(of: $0)) }
        return HostedService(Action.self, events: events) { action, call in
            if action.signature.outputs.contains(where: \.variable.listsFormats) { await renderer.learnFormats() }
            return try await answer(action, call, on: renderer)
        }
    }

    func answer(_ action: Action, _ call: ActionCall, on renderer: isolated Renderer) throws -> [any UPnPValue] {
        do {
            if let outputs = try perform(action, call, on: renderer) { return outputs }
        } catch let refusal as RendererRefusal {
            throw UPnPFault(code(for: refusal), refusal.description)
        }
        let values = variables(of: renderer.state)
        return action.signature.outputs.compactMap { values[$0.variable.name] }
    }
}

extension StateVariable {
    fileprivate var listsFormats: Bool { name == "ProtocolInfo" || name == "SinkProtocolInfo" }
}

extension ActionCall {
    func track(_ uri: String, _ metadata: String) -> RendererTrack {
        RendererTrack(
            uri: self[uri], metadata: self[metadata], namedBy: MediaAccess.namer(of: self[uri], givenBy: caller))
    }

    /// The ids of an `IdList`, each once. Apps put rubbish such as `-1` among them, which is skipped.
    var idList: [UInt32] {
        var seen = Set<UInt32>()
        let words = self["IdList"].split { $0.isWhitespace || $0 == "," }
        return words.compactMap { UInt32($0) }.filter { seen.insert($0).inserted }
    }
}

extension PlayerState {
    /// ConnectionManager's Sink, which OpenHome calls ProtocolInfo.
    var sink: some UPnPValue { ProtocolList(types: mimeTypes ?? []) }

    /// The state in OpenHome's words, for a service that speaks of one source or, with nil, of any.
    func transportState(of source: Source? = nil) -> String {
        switch source == nil || source == self.source ? phase : .stopped {
        case .stopped: "Stopped"
        case .buffering: "Buffering"
        case .playing: "Playing"
        case .paused: "Paused"
        }
    }

    /// OpenHome's seeks, which also start playback.
    mutating func seekAndPlay(to seconds: Int, isRelative: Bool) throws(RendererRefusal) {
        try seek(to: Double(seconds) + (isRelative ? progress.position : 0))
        try play()
    }
}

/// Written out only when it is sent.
private struct ProtocolList: UPnPValue {
    let types: [String]
    var upnpText: String { types.map { "http-get:*:\($0):*" }.joined(separator: ",") }
}
