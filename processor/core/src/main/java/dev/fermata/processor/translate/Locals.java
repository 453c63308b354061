package dev.fermata.processor.translate;

import com.sun.source.tree.BindingPatternTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Form;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.VarType;
import dev.fermata.processor.source.SourceFile;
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
    private final Lowering lowering;
    private final BodyFacts facts;
    private final SourceFile file;
    private final Output out;
    private final Spelling spelling;
    private final Set<Local> own = new HashSet<>();
    private final Set<Tree> separated = new HashSet<>();
    private List<Stmt> widenedInStatement = new ArrayList<>();
    private int blockStart;

    Locals(Lowering lowering) {
        this.lowering = lowering;
        this.facts = lowering.facts;
        this.file = lowering.facts.file;
        this.out = lowering.out;
        this.spelling = lowering.spelling;
    }

    /** The variable or class that the name refers to, if this body or one around it has declared it. */
    @Nullable
    Local namedBy(Tree tree) {
        return tree instanceof IdentifierTree ? facts.member.locals.get(file.element(tree)) : null;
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
        int index = out.size();
        translation.run();
        for (Stmt declaration : widenedInStatement) {
            out.insert(index++, declaration);
        }
        widenedInStatement = outer;
    }

    Local temporary(String hint, VarType type) {
        return Local.temporary(facts.member.names, hint, type);
    }

    Local hold(String hint, VarType type, @Nullable Code value) {
        Local local = temporary(hint, type);
        out.add(new Stmt.Declare(local, value));
        return local;
    }

    /** Declares a temporary for the value of the tree. */
    Local hold(String hint, VarType type, Code value, Tree tree) {
        Local local = temporary(hint, type);
        out.add(new Stmt.Declare(local, restorable(local, file.type(tree), value, tree)));
        return local;
    }

    private Code restorable(Local local, TypeMirror type, Code value, Tree where) {
        return local.type().isWritable() ? value : spelling.restorable(type, value, file.start(where));
    }

    /** Declares a temporary that is assigned later, inside the tree. */
    Local blank(String hint, TypeMirror type, Tree where) {
        Spelling.Blank blank = spelling.blank(type, where);
        return hold(hint, blank.type(), blank.value());
    }

    /** A parameter that the body assigns must be saved. A lambda can't assign it, and gets a copy. */
    void trackIfAssigned(VariableTree parameter, Form form) {
        Element variable = file.symbol(parameter);
        if (facts.variables.isAssignedIn(variable, 0, Integer.MAX_VALUE)) {
            Local local =
                    user(variable, spelling.of(variable.asType(), file.start(facts.body.code())), Local.Clash.NONE);
            if (form instanceof Form.Members) {
                local.markParameter();
            } else {
                local = local.alias("Now");
            }
            out.add(new Stmt.Declare(register(variable, local), Code.of(parameter.getName())));
        }
    }

    /** Moves the declaration in front of the statement that is being translated. */
    Local widen(VariableTree tree, Tree where) {
        Element variable = file.symbol(tree);
        Spelling.Blank blank = spelling.blank(variable.asType(), where);
        Local local = register(variable, user(variable, blank.type(), clashElsewhere(variable)));
        local.widen();
        widenedInStatement.add(new Stmt.Declare(local, blank.value()));
        return local;
    }

    /** Notes that the case's guard and its statements end up in different switches. */
    void separate(CaseTree arm) {
        separated.add(arm);
    }

    /** Whether an await can come between the pattern and a use of its variable, which ends Java's own scope for it. */
    boolean mustWiden(BindingPatternTree pattern, Iterable<Tree> enclosing) {
        int lastUse = facts.variables.lastUse(file.symbol(pattern.getVariable()));
        for (Tree outer : enclosing) {
            if (file.end(outer) > lastUse) {
                return facts.holdsAwait(outer) || (outer instanceof CaseTree && separated.contains(outer));
            }
        }
        return true;
    }

    /** Declares a variable whose value doesn't come from an initialiser: that of a for-each or a catch. */
    void declare(VariableTree tree, Code value) {
        Local local = register(tree);
        out.add(new Stmt.Declare(local, restorable(local, file.symbol(tree).asType(), value, tree)));
    }

    Local declare(VariableTree tree, boolean standsAlone) {
        ExpressionTree initializer = tree.getInitializer();
        VariableElement variable = (VariableElement) file.symbol(tree);
        Local widened = facts.member.locals.get(variable);
        if (widened != null) {
            if (initializer != null) {
                out.add(Stmt.evaluate(Code.assign(widened, lowering.expressions.value(initializer))));
            }
            return widened;
        }
        Local local = register(tree);
        if (initializer == null) {
            out.add(new Stmt.Declare(local, null));
        } else if (variable.getConstantValue() != null) {
            Code constant = Code.of(
                    "final ", local.type().code(), " ", new Part.Name(local), " = ", lowering.copy(initializer), ";");
            out.add(new Stmt.Define(local, constant));
        } else if (facts.holdsAwait(initializer) && namedIn(initializer).contains(local)) {
            out.add(new Stmt.Declare(local, null));
            out.add(Stmt.evaluate(Code.assign(local, lowering.expressions.value(initializer))));
        } else {
            Code value = restorable(
                    local, variable.asType(), lowering.expressions.valueFor(local.type(), initializer), tree);
            out.add(new Stmt.Declare(local, value, standsAlone ? head(tree, local) : null));
        }
        return local;
    }

    void define(ClassTree tree) {
        Code code = lowering.copy(tree);
        Element type = file.symbol(tree);
        List<Local> captures = new ArrayList<>();
        for (Local used : namedIn(tree)) {
            captures.add(used);
            captures.addAll(used.captures());
        }
        Local local = register(type, user(type, VarType.INT, Local.Clash.NONE));
        local.setCaptures(captures);
        out.add(new Stmt.Define(local, code));
    }

    private @Nullable Code head(VariableTree tree, Local local) {
        ExpressionTree initializer = tree.getInitializer();
        if (facts.holdsAwait(initializer) || !file.isWritten(tree.getType())) {
            return null;
        }
        String text = Texts.marked(file, file.start(tree), file.start(initializer), file.start(tree));
        return Code.of(text)
                .then(local.type().localClasses().stream()
                        .map(Part.Effect::mention)
                        .toList());
    }

    private VarType typeOf(VariableTree tree) {
        return spelling.of(file.symbol(tree).asType(), file.start(tree));
    }

    private Local register(VariableTree tree) {
        Element variable = file.symbol(tree);
        if (tree.getName().isEmpty()) {
            return temporary("unnamed", typeOf(tree));
        }
        boolean hidesEarlier = facts.variables.hasNamesakeIn(variable, blockStart, file.end(tree));
        return register(
                variable,
                user(variable, typeOf(tree), hidesEarlier ? Local.Clash.EARLIER_IN_BLOCK : clashElsewhere(variable)));
    }

    private Local.Clash clashElsewhere(Element variable) {
        return facts.variables.hasNamesakeIn(variable, 0, Integer.MAX_VALUE) ? Local.Clash.ELSEWHERE : Local.Clash.NONE;
    }

    private Local user(Element element, VarType type, Local.Clash clash) {
        return Local.user(facts.member.names, element.getSimpleName().toString(), type, clash);
    }

    private Local register(Element element, Local local) {
        facts.member.locals.put(element, local);
        own.add(local);
        return local;
    }
}
