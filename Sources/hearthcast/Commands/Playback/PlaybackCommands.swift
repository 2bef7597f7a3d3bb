extension CommandGroup {
    static let playback = CommandGroup(title: "Playing", commands: [])
}
