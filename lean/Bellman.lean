import Bellman.Foundation.OrderedField
import Bellman.Real.Complete
import Bellman.MDP.Defs
import Bellman.Foundation.Contracting
import Bellman.Foundation.Series
import Bellman.MDP.Value
import Bellman.MDP.Occupancy
import Bellman.Examples.Coin
