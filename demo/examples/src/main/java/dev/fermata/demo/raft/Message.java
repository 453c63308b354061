package dev.fermata.demo.raft;

import static java.lang.Integer.parseInt;
import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** One datagram. Its {@code toString} is its text on the wire. */
sealed interface Message {
    /** From a client. Only a leader takes it. */
    record Put(String command) implements Message {
        @Override
        public String toString() {
            return "put " + command;
        }
    }

    /** From another node. */
    sealed interface FromPeer extends Message {
        String from();

        int term();
    }

    record Elect(String from, int term, Position end) implements FromPeer {
        @Override
        public String toString() {
            return "elect " + from + " term " + term + " log " + end;
        }
    }

    record Vote(String from, int term, boolean granted) implements FromPeer {
        @Override
        public String toString() {
            return "vote " + from + " term " + term + (granted ? " yes" : " no");
        }
    }

    /** With no entries, it is a heartbeat. */
    record Append(String from, int term, Position after, int committed, List<Entry> entries) implements FromPeer {
        @Override
        public String toString() {
            return "append " + from + " term " + term + " after " + after + " commit " + committed
                    + entries.stream().map(entry -> " " + entry).collect(joining());
        }
    }

    /** The follower has this many of the leader's entries or, if it didn't match, wants those after this many. */
    record Ack(String from, int term, boolean matched, int length) implements FromPeer {
        @Override
        public String toString() {
            return "ack " + from + " term " + term + (matched ? " has " : " retry ") + length;
        }
    }

    /** Empty if the text is no message. */
    static Optional<Message> parse(String text) {
        String[] words = text.split(" ", -1);
        try {
            return Optional.ofNullable(
                    switch (words[0]) {
                        case "put" -> new Put(words[1]);
                        case "elect" -> new Elect(words[1], parseInt(words[3]), Position.parse(words[5]));
                        case "vote" -> new Vote(words[1], parseInt(words[3]), words[4].equals("yes"));
                        case "append" ->
                            new Append(
                                    words[1],
                                    parseInt(words[3]),
                                    Position.parse(words[5]),
                                    parseInt(words[7]),
                                    Arrays.stream(words)
                                            .skip(8)
                                            .map(Entry::parse)
                                            .toList());
                        case "ack" -> new Ack(words[1], parseInt(words[3]), words[4].equals("has"), parseInt(words[5]));
                        default -> null;
                    });
        } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
            return Optional.empty();
        }
    }
}
