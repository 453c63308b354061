package dev.fermata.processor.translate;

import com.sun.source.tree.BindingPatternTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.VarType;
import dev.fermata.processor.source.Syntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Declares a body's variables: the user's own, and temporaries. */
final class Locals {
    private final Translation t;
    private final Set<Local> own = new HashSet<>();
    private final Set<Tree> separated = new HashSet<>();
    private List<Stmt> widenedInStatement = new ArrayList<>();
    private int blockStart;

    Locals(Translation translation) {
        this.t = translation;
    }

    /** The variable or class that the name refers to, if this body or one around it has declared it. */
    @Nullable
    Local namedBy(Tree tree) {
        return tree instanceof IdentifierTree ? t.member.locals.get(t.file.element(tree)) : null;
    }

    /** This body's variables and classes that the tree names. */
    List<Local> namedIn(Tree tree) {
        Set<Local> found = new LinkedHashSet<>();
        Syntax.walk(tree, inner -> {
            Local local = namedBy(inner);
            if (local != null && own.contains(local)) {
                found.add(local);
            }
            return true;
        });
        return List.copyOf(found);
    }

    /** Runs the translation of a block that starts at this position. */
    void inBlock(int start, Runnable translation) {
        int outer = blockStart;
        blockStart = start;
        translation.run();
        blockStart = outer;
    }

    /** Runs the translation of a statement, and declares before it the variables that it {@linkplain #widen widens}. */
    void inStatement(Runnable translation) {
        List<Stmt> outer = widenedInStatement;
        widenedInStatement = new ArrayList<>();
        int index = t.out.size();
        translation.run();
        for (Stmt declaration : widenedInStatement) {
            t.out.insert(index++, declaration);
        }
        widenedInStatement = outer;
    }

    Local temporary(String hint, VarType type) {
        return Local.temporary(t.member.names, hint, type);
    }

    Local hold(String hint, VarType type, @Nullable Code value) {
        Local local = temporary(hint, type);
        t.out.add(new Stmt.Declare(local, value));
        return local;
    }

    /** Declares a temporary for the value of the tree. */
    Local hold(String hint, VarType type, Code value, Tree tree) {
        Local local = temporary(hint, type);
        t.out.add(new Stmt.Declare(local, restorable(local, t.file.type(tree), value, tree)));
        return local;
    }

    private Code restorable(Local local, TypeMirror type, Code value, Tree where) {
        return local.type().isWritable() ? value : t.spelling.restorable(type, value, t.file.start(where));
    }

    /** Declares a temporary that is assigned later, inside the tree. */
    Local blank(String hint, TypeMirror type, Tree where) {
        Blank blank = blank(type, where);
        return hold(hint, blank.type, blank.value);
    }

    private record Blank(VarType type, @Nullable Code value) {}

    private Blank blank(TypeMirror type, Tree where) {
        VarType declared = t.spelling.of(type, t.file.start(where));
        Code value = declared.isWritable() ? null : t.spelling.nullOf(type, where);
        return new Blank(
                declared.isWritable() || value != null ? declared : t.spelling.nearest(type, t.file.start(where)),
                value);
    }

    /** A lambda can't assign the parameters of the method around it. */
    void copyIfAssigned(VariableTree parameter) {
        Element variable = t.file.symbol(parameter);
        if (t.variables.isAssignedIn(variable, 0, Integer.MAX_VALUE)) {
            VarType type = t.spelling.of(variable.asType(), t.file.start(t.body.code()));
            Local copy =
                    register(variable, user(variable, type, Local.Clash.NONE).alias("Now"));
            t.out.add(new Stmt.Declare(copy, Code.of(parameter.getName())));
        }
    }

    /** Moves the declaration in front of the statement that is being translated. */
    Local widen(VariableTree tree, Tree where) {
        Element variable = t.file.symbol(tree);
        Blank blank = blank(variable.asType(), where);
        Local local = register(variable, user(variable, blank.type, clashElsewhere(variable)));
        local.widen();
        widenedInStatement.add(new Stmt.Declare(local, blank.value));
        return local;
    }

    /** Notes that the case's guard and its statements end up in different switches. */
    void separate(CaseTree arm) {
        separated.add(arm);
    }

    /** Whether an await can come between the pattern and a use of its variable, which ends Java's own scope for it. */
    boolean mustWiden(BindingPatternTree pattern, Iterable<Tree> enclosing) {
        int lastUse = t.variables.lastUse(t.file.symbol(pattern.getVariable()));
        for (Tree outer : enclosing) {
            if (t.file.end(outer) > lastUse) {
                return t.holdsAwait(outer) || (outer instanceof CaseTree && separated.contains(outer));
            }
        }
        return true;
    }

    /** Declares a variable whose value doesn't come from an initialiser: that of a for-each or a catch. */
    void declare(VariableTree tree, Code value) {
        t.out.add(new Stmt.Declare(register(tree), value));
    }

    Local declare(VariableTree tree, boolean standsAlone) {
        ExpressionTree initializer = tree.getInitializer();
        VariableElement variable = (VariableElement) t.file.symbol(tree);
        Local widened = t.member.locals.get(variable);
        if (widened != null) {
            if (initializer != null) {
                t.out.add(Stmt.evaluate(Code.assign(widened, t.expressions.value(initializer))));
            }
            return widened;
        }
        Local local = register(tree);
        if (initializer == null) {
            t.out.add(new Stmt.Declare(local, null));
        } else if (variable.getConstantValue() != null) {
            Code constant =
                    Code.of("final ", local.type().code(), " ", new Part.Name(local), " = ", t.copy(initializer), ";");
            t.out.add(new Stmt.Define(local, constant));
        } else if (t.holdsAwait(initializer) && namedIn(initializer).contains(local)) {
            t.out.add(new Stmt.Declare(local, null));
            t.out.add(Stmt.evaluate(Code.assign(local, t.expressions.value(initializer))));
        } else {
            Code value = restorable(local, variable.asType(), t.expressions.valueFor(local.type(), initializer), tree);
            t.out.add(new Stmt.Declare(local, value, standsAlone ? head(tree, local) : null));
        }
        return local;
    }

    void define(ClassTree tree) {
        Code code = t.copy(tree);
        Element type = t.file.symbol(tree);
        List<Local> captures = new ArrayList<>();
        for (Local used : namedIn(tree)) {
            captures.add(used);
            captures.addAll(used.captures());
        }
        Local local = register(type, user(type, VarType.INT, Local.Clash.NONE));
        local.setCaptures(captures);
        t.out.add(new Stmt.Define(local, code));
    }

    private @Nullable Code head(VariableTree tree, Local local) {
        ExpressionTree initializer = tree.getInitializer();
        if (t.holdsAwait(initializer) || !t.file.isWritten(tree.getType())) {
            return null;
        }
        String text = Texts.marked(t.file, t.file.start(tree), t.file.start(initializer), t.file.start(tree));
        return Code.of(text)
                .then(local.type().localClasses().stream()
                        .map(Part.Effect::mention)
                        .toList());
    }

    private VarType typeOf(VariableTree tree) {
        return t.spelling.of(t.file.symbol(tree).asType(), t.file.start(tree));
    }

    private Local register(VariableTree tree) {
        Element variable = t.file.symbol(tree);
        if (tree.getName().isEmpty()) {
            return temporary("unnamed", typeOf(tree));
        }
        boolean hidesEarlier = t.variables.hasNamesakeIn(variable, blockStart, t.file.end(tree));
        return register(
                variable,
                user(variable, typeOf(tree), hidesEarlier ? Local.Clash.EARLIER_IN_BLOCK : clashElsewhere(variable)));
    }

    private Local.Clash clashElsewhere(Element variable) {
        return t.variables.hasNamesakeIn(variable, 0, Integer.MAX_VALUE) ? Local.Clash.ELSEWHERE : Local.Clash.NONE;
    }

    private Local user(Element element, VarType type, Local.Clash clash) {
        return Local.user(t.member.names, element.getSimpleName().toString(), type, clash);
    }

    private Local register(Element element, Local local) {
        t.member.locals.put(element, local);
        own.add(local);
        return local;
    }
}
