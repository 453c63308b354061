package dev.fermata.processor.fuzz;

import dev.fermata.processor.fuzz.Scope.Access;
import dev.fermata.processor.fuzz.Scope.Body;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes the random program of one seed. It holds the dice, and fills in the templates that its parts write. */
final class Generator {
    static final boolean HAS_PATTERN_SWITCH = Runtime.version().feature() >= 21;

    private static final int MIN_AWAITS = 6;
    private static final int MAX_EXPRESSIONS = 28;
    private static final int MAX_DEPTH = 7;
    private static final Pattern HOLE = Pattern.compile("%\\d|[$#][A-Za-z]+(\\[])?");

    /** Few, so that they repeat. Some are fields of {@link Script}, and some are names that generated code likes. */
    static final List<String> NAMES =
            List.of("a", "b", "c", "n", "s", "cell", "total", "failure", "thrown", "frame", "state", "slot", "value");

    private static final List<Type> COMMON_TYPES = List.of(Type.INT, Type.INT, Type.STRING, Type.BOOLEAN, Type.CELL);

    final Expressions expressions = new Expressions(this);
    final Statements statements = new Statements(this);
    final Declarations declarations = new Declarations(this);
    final Loops loops = new Loops(this);
    final Switches switches = new Switches(this);
    final Tries tries = new Tries(this);
    final Unwritable unwritable = new Unwritable(this);

    private final SplittableRandom random;
    private int ids;
    private int awaits;
    private int expressionsMade;

    private Generator(long seed) {
        random = new SplittableRandom(seed);
    }

    /** A class named Probe. */
    static Node program(long seed) {
        return new Generator(seed).probe();
    }

    private Node probe() {
        Scope fields = new Scope()
                .declare("n", Type.INT, Access.SHARED)
                .declare("s", Type.STRING, Access.SHARED)
                .declare("cell", Type.CELL, Access.SHARED)
                .declare("total", Type.LONG, Access.SHARED)
                .declare("row", Type.INTS, Access.SHARED)
                .declare("maybe", Type.INTEGER, Access.SHARED);
        Scope scope = fields.method(Body.ASYNC_METHOD, Type.STRING);
        scope.depth = 0;
        scope.declare("p", Type.INT, localAccess()).declare("q", Type.STRING, localAccess());
        List<Node> body = new ArrayList<>();
        for (int i = below(2); i >= 0; i--) {
            body.add(declarations.next(scope).asStatement());
        }
        while (awaits < MIN_AWAITS && expressionsMade < 2 * MAX_EXPRESSIONS) {
            body.add(oneIn(3) ? tries.shielded(scope).asStatement() : statements.next(scope));
        }
        return fill(scope, """
                public class Probe extends Base {
                %2
                @Async public Coroutine<String> probe(int p, String q) throws Exception {
                %0 %1 $closed
                }
                }""", Node.of(body), statements.observation(scope), Unwritable.MEMBERS);
    }

    /**
     * Fills in a template. {@code %0} is an argument, {@code $int} an expression that can be assigned to that type, and
     * {@code #int} a variable of it. The other holes are in {@link #hole}.
     */
    Node fill(Scope scope, String template, Object... arguments) {
        List<Object> parts = new ArrayList<>();
        Matcher holes = HOLE.matcher(template);
        int end = 0;
        while (holes.find()) {
            parts.add(template.substring(end, holes.start()));
            String name = holes.group().substring(1);
            parts.add(
                    switch (template.charAt(holes.start())) {
                        case '%' -> arguments[Integer.parseInt(name)];
                        case '#' -> expressions.place(scope, Type.spelled(name));
                        default -> hole(scope, name);
                    });
            end = holes.end();
        }
        parts.add(template.substring(end));
        return Node.of(parts);
    }

    private Object hole(Scope scope, String name) {
        return switch (name) {
            case "id" -> id();
            case "any" -> expressions.of(scope, printableType());
            case "number" -> expressions.of(scope, pick(Type.INT, Type.LONG, Type.BYTE, Type.CHAR, Type.DOUBLE));
            case "argument" -> expressions.standalone(scope, printableType());
            case "open" -> statements.open(scope.nested());
            case "closed" -> statements.closed(scope.nested());
            case "body" -> statements.body(scope.nested());
            default -> expressions.assignableTo(scope, Type.spelled(name));
        };
    }

    /** Whether to stop nesting, which grows likelier with depth. */
    boolean stops(Scope scope) {
        return expressionsMade > MAX_EXPRESSIONS || below(MAX_DEPTH) < scope.depth - 1;
    }

    void countExpression() {
        expressionsMade++;
    }

    Node await(Scope scope, Node awaitable) {
        awaits++;
        return fill(scope, oneIn(12) ? "await(%0, RuntimeException.class)" : "await(%0)", awaitable);
    }

    int id() {
        return ++ids;
    }

    /** Picks a name that can be declared in the scope, and reserves it there. */
    String name(Scope scope) {
        String name = pick(NAMES);
        if (scope.takenNames.contains(name)) {
            name += id();
        }
        scope.reserve(name);
        return name;
    }

    Access localAccess() {
        return pick(Access.MUTABLE, Access.FIXED);
    }

    Type type() {
        return oneIn(2) ? pick(COMMON_TYPES) : pick(Type.values());
    }

    /** A type whose values print the same in every run. */
    Type printableType() {
        Type type = type();
        return type == Type.INTS ? Type.CELL : type;
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean oneIn(int chances) {
        return below(chances) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    @SafeVarargs
    final <T> T pick(T... choices) {
        return choices[below(choices.length)];
    }

    @SafeVarargs
    final Node oneOf(Supplier<Node>... choices) {
        return choices[below(choices.length)].get();
    }
}
