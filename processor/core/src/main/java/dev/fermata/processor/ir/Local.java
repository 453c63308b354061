package dev.fermata.processor.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A variable, constant or class that a body declares where a suspension can come between it and its uses. */
public final class Local {
    /** What else its name means in the body, which limits how far its declaration may move. */
    public enum Clash {
        NONE,
        ELSEWHERE,
        EARLIER_IN_BLOCK
    }

    private final Names names;
    private final String hint;
    private final boolean isUsers;
    private final VarType type;
    private final Clash clash;
    private @Nullable String name;
    private boolean widened;
    private boolean captured;
    private boolean isParameter;
    private int savedAfter;
    private List<Local> captures = List.of();

    private Local(Names names, String hint, boolean isUsers, VarType type, Clash clash) {
        this.names = names;
        this.hint = hint;
        this.isUsers = isUsers;
        this.type = type;
        this.clash = clash;
        this.name = isUsers ? hint : null;
    }

    public static Local user(Names names, String name, VarType type, Clash clash) {
        return new Local(names, name, true, type, clash);
    }

    /** Gets its name when first printed, so that temporaries that are optimised away use none up. */
    public static Local temporary(Names names, String hint, VarType type) {
        return new Local(names, hint, false, type, Clash.NONE);
    }

    /** Another variable for the same value, which a debugger shows under the same name. */
    public Local alias(String suffix) {
        Local alias = new Local(names, hint, isUsers, type, Clash.NONE);
        alias.name = names.fresh(hint + suffix);
        return alias;
    }

    public String name() {
        if (name == null) {
            name = names.fresh(hint);
        }
        return name;
    }

    /** The name that a debugger should show. */
    public String debugName() {
        return isUsers ? hint : name();
    }

    /** Prepares it for a wider scope than the user gave it. */
    public void widen() {
        widened = true;
        if (clash != Clash.NONE && hint.equals(name)) {
            name = null;
        }
    }

    /** Whether it is declared just where the user declared it, so that javac's view of its assignments is unchanged. */
    public boolean isAsWritten() {
        return isUsers && !widened;
    }

    /** Whether it is a parameter of the step, which needs no declaration and gets its saved value as an argument. */
    public boolean isParameter() {
        return isParameter;
    }

    public void markParameter() {
        isParameter = true;
    }

    public VarType type() {
        return type;
    }

    public Clash clash() {
        return clash;
    }

    /** Whether a lambda, class, guard or resource list needs it to be effectively final. */
    public boolean isCaptured() {
        return captured;
    }

    public void markCaptured() {
        captured = true;
    }

    /** Whether it can hold anything worth saving at this await. */
    public boolean hasValueAt(int await) {
        return await > savedAfter;
    }

    public void hasNoValueThrough(int await) {
        savedAfter = await;
    }

    /** For a class, the variables that making an instance reads. */
    public List<Local> captures() {
        return captures;
    }

    public void setCaptures(List<Local> variables) {
        captures = List.copyOf(variables);
    }
}
