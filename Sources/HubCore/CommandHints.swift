import HearthBase

extension Failure {
    /// The same failure, with a hint that names the command for its remedy. The kits know no commands.
    package var withCommandHint: Failure {
        guard let remedy else { return self }
        return Failure(kind, message, hint: remedy.commandHint, code: code, remedy: remedy)
    }
}

extension Failure.Remedy {
    fileprivate var commandHint: String {
        switch self {
        case .startPlayback: "Start something with `hearthcast play`."
        case .startPlaybackAndConfirm: "Start something with `hearthcast play`, and accept any question on its screen."
        case .reloadQueue: "Someone else may have changed it; look at `hearthcast queue` and try again."
        case .shortenQueue: "Remove some tracks with `hearthcast queue remove`."
        case .askGroupLeader: "Send the command to the group's leader, or run `hearthcast group leave`."
        case .leaveGroup: "Take it out of the group with `hearthcast group leave`."
        case .chooseSource: "Choose another with `hearthcast source`."
        case .listSources: "`hearthcast source` lists them."
        case .inspectDevice: "`hearthcast inspect` shows what it offers."
        }
    }
}
