import HearthBase
import RokuKit
import SimulatorSupport

/// What a test can make happen: the owner's doings at the TV, and trouble on the network.
extension SimulatedRoku {
    @discardableResult
    package func obey(_ verb: String, _ argument: String = "") throws -> JSON {
        func value<Value>(_ read: (String) -> Value?) throws -> Value {
            guard let value = read(argument) else { throw Failure(.invalid, "\(verb) cannot take \"\(argument)\".") }
            return value
        }
        switch verb {
        case "state": return change { $0.summary }
        case "journal": return .array(exchange(&journal, with: []).map { .object($0.fields.mapValues(JSON.string)) })
        case "mode": try set(\.mode, value(RokuModel.Mode.init))
        case "version": set(\.version, argument)
        case "ecp2": try set(\.offersECP2, value(Bool.init(_:)))
        case "tv": try set(\.isTV, value(Bool.init(_:)))
        case "listening": try set(\.supportsListening, value(Bool.init(_:)))
        case "uninstall": set(\.apps, model.apps.filter { $0.id != argument })
        case "launch": _ = change { $0.launch(argument) }
        case "press":
            let key = try value(RokuKey.init(name:))
            _ = change { $0.strike(key, .press) }
        case "power":
            let power = try value(RokuModel.Power.init)
            change { $0.setPower(power) }
        case "mood": try mood.set(value(Mood.init))
        case "hang-up": hangUps.send(())
        case "refuse": faults.refused.insert(argument)
        case "cut-after-keys": faults.cutAfterKeys = try value { Int($0) }
        case "ignore-rtcp": faults.deafness = try value { Int($0) }
        case "loss": faults.loss = try value { Double($0) }
        case "amplitude": faults.amplitude = try value { Double($0) }
        default: throw Failure.unknownVerb(verb)
        }
        return .null
    }

    private func set<Value>(_ setting: WritableKeyPath<RokuModel, Value>, _ value: Value) {
        change { $0[keyPath: setting] = value }
    }
}

extension RokuModel {
    fileprivate var summary: JSON {
        [
            "power": JSON(power.rawValue), "app": JSON(activeApp), "channel": JSON(channel), "text": JSON(field?.text),
            "player": JSON(playerState), "volume": JSON(volume), "muted": .bool(isMuted),
            "held": .array(heldKeys.sorted().map(JSON.string)), "audioDestination": JSON(audioDestination),
            "uri": JSON(cast?.url), "next": JSON(enqueued?["u"]),
            "position": .number(playback?.position.inSeconds ?? 0),
            "verdict": JSON(problem ?? (cast != nil && playback?.isBuffering == false ? "plays" : nil)),
            "videoDelay": .number(Double(videoDelay) / 1000),
        ]
    }
}
